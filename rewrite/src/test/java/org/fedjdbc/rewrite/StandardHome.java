package org.fedjdbc.rewrite;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.StandardTypes;

/** A home that means by SQL what the standard does, and has no habits of its own. */
public record StandardHome() implements HomeDialect {
    @Override
    public boolean has(Trait trait) {
        return trait == Trait.STRICT_ASSIGNMENT || trait == Trait.NULLS_SORT_HIGH;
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
    public String commonName(String written) {
        return written;
    }

    @Override
    public SqlType resultType(String function, SqlType argument) {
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
