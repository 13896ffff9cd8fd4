package org.fedjdbc.connectors.postgresql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;

/**
 * Imported columns on a PostgreSQL home. Under any deterministic collation an equality can use the server's index. A
 * range or an order can do so only under the server's own collation, so a column gets that if the home has its like.
 */
public final class PostgresImportedTypes implements ImportedTypes {
    private final PostgresHomeDialect home;
    private final Connection connection;
    private final PostgresUserTypes userTypes;
    private final Map<Collation, String> clauses = new HashMap<>();

    public PostgresImportedTypes(PostgresHomeDialect home, Connection connection) {
        this.home = home;
        this.connection = connection;
        this.userTypes = new PostgresUserTypes(connection);
    }

    @Override
    public String declare(RemoteRelation.Attribute column, Options options) throws SQLException {
        String type = counterpart(column, options)
                .orElseGet(() -> ImportedTypes.standard(column).toString());
        Collation collation = column.type().collation();
        if (collation == null
                || (column.type().is(Kind.ENUM) && !type.equals("text"))
                || !options.flag("import_collate").orElse(true)) {
            return type;
        }
        if (!clauses.containsKey(collation)) {
            clauses.put(collation, clause(collation));
        }
        return type + clauses.get(collation);
    }

    @Override
    public Optional<String> counterpart(RemoteRelation.Attribute column, Options options) throws SQLException {
        RemoteRelation.UserType defined = column.defined();
        if (ImportedTypes.asText(column, options)
                || (defined == null && column.labels().isEmpty())) {
            return column.typeOn(PostgresSchemas.PRODUCT);
        }
        // MySQL's enums have no names.
        return defined == null
                ? userTypes.enumOf(column.labels())
                : userTypes.sameAs(defined).map(name -> name + defined.suffix());
    }

    private String clause(Collation remote) throws SQLException {
        // The server is never left to compare under a nondeterministic one.
        if (remote.id().startsWith(PostgresSchemas.PRODUCT)
                && !remote.name().equals("default")
                && remote.exactEquality()
                && namesakes(remote).contains(remote)) {
            return " COLLATE " + home.quote(remote.name());
        }
        return remote.codePointOrder() && !home.literalCollation().codePointOrder() ? " COLLATE \"C\"" : "";
    }

    private List<Collation> namesakes(Collation remote) throws SQLException {
        return Jdbc.query(
                connection,
                """
                SELECT %s FROM pg_catalog.pg_collation co, pg_catalog.pg_database d
                WHERE d.datname = current_database() AND co.collname = ? AND co.collencoding IN (-1, d.encoding)
                  AND pg_collation_is_visible(co.oid)""".formatted(PostgresValues.COLLATION),
                row -> PostgresValues.collation(row, 1),
                remote.name());
    }
}
