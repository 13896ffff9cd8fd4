package org.fedjdbc.rewrite.physical;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * A condition that keeps only the rows whose key the other side of a join has. It is left out when there turn
 * out to be more than {@code limit} keys.
 *
 * @param subject the column, for EXPLAIN
 * @param type the type of the source's keys
 * @param spelling the condition for these keys, unless they cannot be sent
 */
public record KeyFilter(
        KeySource source, String subject, SqlType type, int limit, Function<List<?>, Optional<Sql>> spelling)
        implements Slot {
    public sealed interface KeySource {}

    /**
     * Keys from the home's own tables.
     *
     * @param selected the key in the form in which it is fetched
     * @param rest the query from FROM to the end of WHERE
     * @param filtered whether that asks more than that the key is not NULL
     */
    public record Probe(Sql key, Sql selected, Sql rest, boolean filtered) implements KeySource {
        public Sql query(HomeDialect home, boolean distinct, int limit) {
            return Sql.format(
                    "SELECT " + (distinct ? "DISTINCT " : "") + "{0} {1}"
                            + home.phrases().limit(limit),
                    selected,
                    rest);
        }

        /** Has a row if a commit since the probe has added a key. */
        public Sql missed(HomeDialect home, List<Slot> keys, SqlType type) {
            return Sql.format(
                    "SELECT 1 {0}", keys.isEmpty() ? rest : rest.then(" AND ").then(home.notIn(key, keys, type)));
        }
    }

    /** Keys from the rows of an earlier fragment. */
    public record Fetched(int fragment, int column, Duration patience) implements KeySource {}
}
