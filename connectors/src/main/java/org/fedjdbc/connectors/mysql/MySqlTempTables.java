package org.fedjdbc.connectors.mysql;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.StagingArea;
import org.fedjdbc.exec.spi.TableShape;
import org.fedjdbc.exec.spi.TableShape.Column;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Creates temporary tables, within MySQL's limits on rows and keys, which a foreign table need not keep to. */
final class MySqlTempTables {
    private static final int ROW_TOO_LARGE = 1118;
    private static final Set<Integer> PRIMARY_KEY_REQUIRED = Set.of(1173, 3750);

    /** The server gives no automatic key to a longer column. */
    private static final int MAX_KEYED_LENGTH = 249;

    /** In characters of four bytes, with room left for columns of other types. */
    private static final int MAX_UNIQUE_LENGTH = 700;

    private final StagingArea staging;
    private final MySqlHomeDialect dialect;
    private final boolean serverAddsKeys;

    /** @param serverAddsKeys whether a table without a primary key would get one, which changes LAST_INSERT_ID() */
    MySqlTempTables(StagingArea staging, boolean serverAddsKeys) {
        this.serverAddsKeys = serverAddsKeys;
        this.staging = staging;
        this.dialect = (MySqlHomeDialect) staging.dialect();
    }

    /**
     * An INSERT into the table must list its columns, or MySQL leaves out the default of an invisible key.
     *
     * @param indexed the columns to give a key each, at once, because CREATE INDEX would commit the user's transaction
     */
    String create(TableShape shape, Set<String> indexed) throws SQLException {
        String table = staging.newTableName();
        int longestInRow = Integer.MAX_VALUE;
        boolean keyed = serverAddsKeys;
        while (true) {
            try {
                Jdbc.execute(
                        staging.connection(),
                        "CREATE TEMPORARY TABLE %s (%s%s) ENGINE = InnoDB"
                                .formatted(
                                        table, definitions(shape, indexed, longestInRow), keyed ? primaryKey() : ""));
                staging.afterwards("DROP TEMPORARY TABLE IF EXISTS " + table);
                return table;
            } catch (SQLException e) {
                if (e.getErrorCode() == ROW_TOO_LARGE && longestInRow > 10) {
                    longestInRow = longestInRow > 255 ? 255 : 10;
                } else if (PRIMARY_KEY_REQUIRED.contains(e.getErrorCode()) && !keyed) {
                    keyed = true;
                } else {
                    throw e;
                }
            }
        }
    }

    /** Its values rise, so that the rows stay in the order in which they came. */
    private String primaryKey() {
        return dialect.mariadb()
                ? ", fed_order bigint unsigned INVISIBLE DEFAULT UUID_SHORT() PRIMARY KEY"
                : ", fed_order binary(16) DEFAULT (UUID_TO_BIN(UUID(), 1)) INVISIBLE PRIMARY KEY";
    }

    /** Whether a key can hold only the start of such a value. */
    static boolean isLong(SqlType type) {
        return length(type) > MAX_KEYED_LENGTH;
    }

    private static int length(SqlType type) {
        if (type.is(Kind.JSON) || (type.is(Kind.BYTES) && type.spelling() == null)) {
            return Integer.MAX_VALUE;
        }
        return !type.kind().isText() && !type.is(Kind.BYTES)
                ? 0
                : type.size() == SqlType.ANY ? Integer.MAX_VALUE : type.size();
    }

    /** @param longestInRow longer strings become TEXT or BLOB, which count for little towards a row's size */
    private String definitions(TableShape shape, Set<String> indexed, int longestInRow) {
        Map<String, SqlType> types = new HashMap<>();
        List<String> definitions = new ArrayList<>();
        for (Column column : shape.columns()) {
            SqlType type = column.type();
            if (length(type) > longestInRow && length(type) < Integer.MAX_VALUE) {
                type = type.is(Kind.BYTES)
                        ? SqlType.of(Kind.BYTES)
                        : SqlType.of(Kind.TEXT).collated(type.collation());
            }
            types.put(column.name(), type);
            String byDefault = column.defaultValue();
            // TEXT, BLOB and JSON take a default only as an expression.
            boolean asExpression = byDefault != null && length(type) == Integer.MAX_VALUE;
            definitions.add(
                    new Column(column.name(), type, column.notNull(), asExpression ? "(" + byDefault + ")" : byDefault)
                            .definition(staging));
            if (indexed.contains(column.name())) {
                definitions.add("KEY (%s%s)".formatted(dialect.quote(column.name()), isLong(type) ? "(60)" : ""));
            }
        }
        for (List<String> key : shape.uniqueKeys()) {
            // MariaDB hashes a long key by itself.
            boolean hashed = !dialect.mariadb()
                    && key.stream()
                                    .mapToLong(name -> length(requireNonNull(types.get(name))))
                                    .sum()
                            > MAX_UNIQUE_LENGTH;
            StringJoiner parts = new StringJoiner(", ", "UNIQUE (", ")");
            for (String name : key) {
                SqlType type = requireNonNull(types.get(name));
                if (hashed && length(type) > 0) {
                    String hash = "fed_hash_" + definitions.size();
                    definitions.add("%s binary(32) AS (UNHEX(SHA2(%s, 256))) STORED"
                            .formatted(hash, comparedForm(dialect.quote(name), type)));
                    parts.add(hash);
                } else {
                    parts.add(dialect.quote(name));
                }
            }
            definitions.add(parts.toString());
        }
        return String.join(", ", definitions);
    }

    /** The same bytes for all values that are equal. Only the collations of UCA 9.0.0 count trailing spaces. */
    private static String comparedForm(String column, SqlType type) {
        Collation collation = type.collation();
        return collation == null
                ? column
                : "WEIGHT_STRING(%s)".formatted(collation.name().contains("_0900_") ? column : "RTRIM(" + column + ")");
    }
}
