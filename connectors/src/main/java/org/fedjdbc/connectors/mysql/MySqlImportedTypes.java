package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * Imported columns on a MySQL or MariaDB home. Text keeps the server's collation if the home has it, and otherwise
 * compares exactly. Under the home's usual collation, which ignores case, no other server's index could be used.
 */
public final class MySqlImportedTypes implements ImportedTypes {
    private static final int LONGEST_CHAR = 255;
    private static final int LONGEST_VARCHAR = 16_383;

    private final MySqlHomeDialect home;
    private final Connection connection;
    private @Nullable Set<String> collations;

    public MySqlImportedTypes(MySqlHomeDialect home, Connection connection) {
        this.home = home;
        this.connection = connection;
    }

    @Override
    public String declare(RemoteRelation.Attribute column, Options options) throws SQLException {
        SqlType standard = ImportedTypes.standard(column);
        String type = counterpart(column, options).orElseGet(() -> home.spell(fitted(standard)));
        if (!standard.kind().isText()) {
            return type;
        }
        Collation remote = column.type().collation();
        return type + " COLLATE " + (remote != null && has(remote) ? remote.name() : "\"C\"");
    }

    @Override
    public Optional<String> counterpart(RemoteRelation.Attribute column, Options options) {
        return column.type().is(Kind.ENUM) && ImportedTypes.asText(column, options)
                ? Optional.empty()
                : column.typeOn(MySqlSchemas.PRODUCT).or(() -> ImportedTypes.inlineEnum(column));
    }

    /** MySQL sorts an enum by position, but compares it as text. */
    @Override
    public boolean comparesAlike(RemoteRelation.Attribute column) {
        return column.defined() == null;
    }

    @Override
    public boolean hasInvisibleColumns() {
        return true;
    }

    private static SqlType fitted(SqlType type) {
        if (type.is(Kind.DECIMAL) && type.size() != SqlType.ANY) {
            return SqlType.decimal(Math.min(65, type.size()), Math.min(30, type.scale()));
        }
        if (type.kind().isText() && type.size() > LONGEST_CHAR) {
            return SqlType.sized(
                    type.is(Kind.CHAR) ? Kind.CHAR : Kind.TEXT,
                    type.is(Kind.TEXT) && type.size() <= LONGEST_VARCHAR ? type.size() : SqlType.ANY);
        }
        return type;
    }

    private boolean has(Collation remote) throws SQLException {
        if (!remote.id().startsWith(MySqlSchemas.PRODUCT + " ")) {
            return false;
        }
        if (collations == null) {
            collations = Set.copyOf(Jdbc.query(
                    connection,
                    "SELECT collation_name FROM information_schema.collations LIMIT 10000",
                    row -> row.getString(1)));
        }
        return collations.contains(remote.name());
    }
}
