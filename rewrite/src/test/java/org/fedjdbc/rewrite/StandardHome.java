package org.fedjdbc.rewrite;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.Arithmetic;
import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.FunctionTable;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Phrases;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.StandardTypes;

/** A home that means by SQL what the standard does, and has no habits of its own. */
public record StandardHome() implements HomeDialect {
    // TPC-H uses it.
    private static final FunctionTable FUNCTIONS = FunctionTable.STANDARD.with(Builtin.SUBSTRING, "substr");

    @Override
    public boolean has(Trait trait) {
        return trait == Trait.STRICT_ASSIGNMENT;
    }

    @Override
    public Grammar grammar() {
        return Grammar.CORE;
    }

    @Override
    public String fold(Name name) {
        return name.folded();
    }

    @Override
    public List<String> searchPath() {
        return List.of("public");
    }

    @Override
    public SqlType resolve(DeclaredType declared) {
        SqlType type = StandardTypes.resolve(declared).orElseThrow();
        return type.kind().isText() ? type.collated(literalCollation()) : type;
    }

    @Override
    public Collation literalCollation() {
        return Collation.CODE_POINTS;
    }

    @Override
    public String spell(SqlType type) {
        return type.toString();
    }

    @Override
    public List<Builtin> meanings(String name) {
        return FUNCTIONS.meanings(name);
    }

    @Override
    public Arithmetic arithmetic() {
        return new Arithmetic(0, SqlType.INTEGER, SqlType.ANY, SqlType.ANY, SqlType.ANY);
    }

    @Override
    public boolean nullsFirst(boolean descending) {
        return descending;
    }

    @Override
    public Phrases phrases() {
        return new Phrases("FETCH FIRST %d ROWS ONLY", "(1 = 1)", " FROM dual", "SUBSTRING({0} FROM 1 FOR %d)");
    }

    @Override
    public SqlType resultType(Builtin function, SqlType argument) {
        return argument.is(Kind.DECIMAL) ? SqlType.decimal(38, argument.scale()) : SqlType.BIGINT;
    }

    @Override
    public String average(String sum, String count, SqlType type) {
        return "(" + sum + " / " + count + ")";
    }

    @Override
    public Optional<Sql> convertForComparison(Sql expression, SqlType from, SqlType to) {
        return Optional.empty();
    }
}
