package org.fedjdbc.rewrite.dialect;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;

/** A home that statements can only be passed through to. It knows enough to find the foreign tables in them. */
public record UnknownHomeDialect() implements HomeDialect {
    @Override
    public boolean has(Trait trait) {
        return false;
    }

    @Override
    public Grammar grammar() {
        return Grammar.EXTENDED.with(Grammar.Feature.UNFAMILIAR);
    }

    @Override
    public String fold(Name name) {
        return name.text().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<String> searchPath() {
        return List.of();
    }

    @Override
    public SqlType resolve(DeclaredType declared) {
        return SqlType.OTHER;
    }

    @Override
    public Collation literalCollation() {
        throw unplannable();
    }

    @Override
    public String spell(SqlType type) {
        throw unplannable();
    }

    @Override
    public List<Builtin> meanings(String name) {
        return List.of();
    }

    @Override
    public Arithmetic arithmetic() {
        throw unplannable();
    }

    @Override
    public Phrases phrases() {
        throw unplannable();
    }

    @Override
    public SqlType resultType(Builtin function, SqlType argument) {
        throw unplannable();
    }

    @Override
    public String average(String sum, String count, SqlType type) {
        throw unplannable();
    }

    @Override
    public Optional<Sql> convertForComparison(Sql expression, SqlType from, SqlType to) {
        throw unplannable();
    }

    private static IllegalStateException unplannable() {
        return new IllegalStateException(
                "Statements on foreign tables are refused before they are planned for this home");
    }
}
