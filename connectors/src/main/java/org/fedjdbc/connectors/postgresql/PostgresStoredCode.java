package org.fedjdbc.connectors.postgresql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Written;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.syntax.Reference;

/** What the home's functions and views may do. */
final class PostgresStoredCode {
    private static final String WRITING_FUNCTION =
            "SELECT 1 FROM pg_catalog.pg_proc WHERE proname = ?::name AND provolatile = 'v' AND (oid >= 16384 OR proname ~ '^lo_')";

    private static final String VIEW_WITH_WRITING_FUNCTION = """
            WITH RECURSIVE used (kind, id) AS (
              SELECT tableoid, oid FROM pg_catalog.pg_class WHERE relname = ?::name AND relkind = 'v'
              UNION SELECT refclassid, refobjid FROM used JOIN pg_catalog.pg_rewrite r ON r.ev_class = id
                JOIN pg_catalog.pg_depend d ON d.classid = r.tableoid AND d.objid = r.oid)
            SELECT 1 FROM used JOIN pg_catalog.pg_proc p ON p.tableoid = kind AND p.oid = id WHERE provolatile = 'v'""";

    private PostgresStoredCode() {}

    static Written writesThrough(Connection connection, Reference reference) throws SQLException {
        String name = reference.name().get(reference.name().size() - 1).folded();
        return Jdbc.query(
                                connection,
                                reference.called() ? WRITING_FUNCTION : VIEW_WITH_WRITING_FUNCTION,
                                row -> 1,
                                name)
                        .isEmpty()
                ? Written.NO
                : Written.PERHAPS;
    }

    static boolean readsSnapshot(Connection connection, List<Name> function) throws SQLException {
        return !Jdbc.query(
                        connection,
                        """
                SELECT 1 FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = prolang
                WHERE proname = ?::name AND provolatile = 's' AND p.oid >= 16384 AND lanname NOT IN ('c', 'internal')""",
                        row -> 1,
                        function.get(function.size() - 1).folded())
                .isEmpty();
    }

    static Volatility function(Connection connection, List<Name> name) throws SQLException {
        return Jdbc.query(
                        connection,
                        """
                SELECT CASE WHEN bool_and(prokind = 'f' AND NOT proretset) IS NOT TRUE THEN 'UNKNOWN'
                  WHEN bool_or(provolatile = 'v') THEN 'VOLATILE' ELSE 'STABLE' END
                FROM pg_catalog.pg_proc WHERE proname = ?""",
                        row -> Volatility.valueOf(row.getString(1)),
                        name.get(name.size() - 1).folded())
                .get(0);
    }
}
