package org.fedjdbc.connectors.postgresql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Sequences;
import org.jspecify.annotations.Nullable;

/** Sets {@code lastval()} by drawing from a temporary sequence. */
final class PostgresSequences implements Sequences {
    @Override
    public boolean restoreLastDrawn(Connection connection, Number key) throws SQLException {
        if (!Jdbc.query(
                        connection,
                        "SELECT has_database_privilege(current_database(), 'TEMP') AND NOT current_setting('transaction_read_only')::boolean",
                        row -> row.getBoolean(1))
                .get(0)) {
            return false;
        }
        Jdbc.execute(connection, """
                CREATE TEMP SEQUENCE IF NOT EXISTS fed_lastval MINVALUE %d;
                SELECT setval('pg_temp.fed_lastval', %d, false), nextval('pg_temp.fed_lastval')""".formatted(Long.MIN_VALUE, key.longValue()));
        return true;
    }

    @Override
    public Draw drawsOnWrite(Connection connection, List<Name> table, @Nullable List<Name> given) throws SQLException {
        List<Draw> draws = Jdbc.query(
                connection,
                """
                SELECT CASE WHEN relkind NOT IN ('r', 'p') OR relhasrules OR relhassubclass OR def ~ 'lastval'
                    OR EXISTS (SELECT 1 FROM pg_catalog.pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal) THEN 'PERHAPS'
                  WHEN NOT ?::boolean OR attname = ANY(?::text[]::name[]) THEN 'NEVER'
                  WHEN attidentity <> '' OR def ~ 'nextval' THEN 'SURELY'
                  WHEN EXISTS (SELECT 1 FROM pg_catalog.pg_depend WHERE objid = d.oid AND refclassid = 'pg_proc'::regclass
                    AND classid = 'pg_attrdef'::regclass) THEN 'PERHAPS' ELSE 'NEVER' END
                FROM pg_catalog.pg_class c JOIN pg_catalog.pg_attribute a ON attrelid = c.oid AND attnum > 0
                LEFT JOIN pg_catalog.pg_attrdef d ON adrelid = c.oid AND adnum = attnum, pg_get_expr(adbin, adrelid) def
                WHERE c.oid = to_regclass(?)""",
                row -> Draw.valueOf(row.getString(1)),
                String.valueOf(given != null),
                PostgresValues.text(
                        given == null
                                ? List.of()
                                : given.stream().map(Name::folded).toList()),
                PostgresHome.regclass(table));
        return draws.stream().max(Comparator.naturalOrder()).orElse(Draw.NEVER);
    }
}
