package org.fedjdbc.connectors.duckdb;

import java.util.Optional;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Imported columns on a DuckDB home. Its text compares by code point, which suits every server's indexes as it is. */
public record DuckDbImportedTypes(DuckDbHomeDialect home) implements ImportedTypes {
    private static final int MAX_DIGITS = 38;

    /** For a number whose digits the server does not limit, or that has more than DuckDB can hold. */
    private static final int USUAL_SCALE = 10;

    @Override
    public String declare(RemoteRelation.Attribute column, Options options) {
        SqlType type = ImportedTypes.standard(column);
        if (type.is(Kind.DECIMAL) && (type.size() == SqlType.ANY || type.size() > MAX_DIGITS)) {
            return home.spell(SqlType.decimal(
                    MAX_DIGITS, type.size() == SqlType.ANY ? USUAL_SCALE : Math.min(USUAL_SCALE, type.scale())));
        }
        return counterpart(column, options).orElse(type.kind().isText() ? "text" : type.toString());
    }

    @Override
    public Optional<String> counterpart(RemoteRelation.Attribute column, Options options) {
        return ImportedTypes.inlineEnum(column).filter(type -> !ImportedTypes.asText(column, options));
    }

    /** DuckDB compares an enum with text as text. */
    @Override
    public boolean comparesAlike(RemoteRelation.Attribute column) {
        return false;
    }
}
