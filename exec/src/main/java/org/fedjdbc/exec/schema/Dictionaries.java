package org.fedjdbc.exec.schema;

import java.sql.Connection;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.duckdb.DuckDbImportedTypes;
import org.fedjdbc.exec.generic.GenericSchemas;
import org.fedjdbc.exec.mysql.MySqlAsRemote;
import org.fedjdbc.exec.mysql.MySqlImportedTypes;
import org.fedjdbc.exec.mysql.MySqlSchemas;
import org.fedjdbc.exec.oracle.OracleAsRemote;
import org.fedjdbc.exec.oracle.OracleSchemas;
import org.fedjdbc.exec.postgresql.PostgresAsRemote;
import org.fedjdbc.exec.postgresql.PostgresImportedTypes;
import org.fedjdbc.exec.postgresql.PostgresSchemas;
import org.fedjdbc.exec.session.Vendors;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.trino.TrinoAsRemote;
import org.fedjdbc.exec.trino.TrinoSchemas;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.duckdb.DuckDbHome;
import org.fedjdbc.rewrite.mysql.MySqlHome;
import org.fedjdbc.rewrite.postgresql.PostgresHome;

/** Chooses the code that describes a server's tables, and the code that declares them for a home. */
public final class Dictionaries {
    private Dictionaries() {}

    public static Dictionary of(SchemaImport from) {
        return of(from.server(), from.options());
    }

    /** @param options those of an import or a table */
    public static Dictionary of(Server server, Options options) {
        Remote remote = Vendors.remote(server);
        if (remote instanceof PostgresAsRemote) {
            return new PostgresSchemas();
        } else if (remote instanceof MySqlAsRemote) {
            return new MySqlSchemas();
        } else if (remote instanceof TrinoAsRemote) {
            return new TrinoSchemas(server, options);
        }
        return remote instanceof OracleAsRemote
                ? new OracleSchemas(options.find("dblink").orElse(null))
                : new GenericSchemas();
    }

    public static ImportedTypes typesOn(HomeDialect home, Connection connection) {
        if (home instanceof PostgresHome postgres) {
            return new PostgresImportedTypes(postgres, connection);
        } else if (home instanceof MySqlHome mysql) {
            return new MySqlImportedTypes(mysql, connection);
        } else if (home instanceof DuckDbHome duckdb) {
            return new DuckDbImportedTypes(duckdb);
        }
        return (column, options) -> ImportedTypes.standard(column).toString();
    }
}
