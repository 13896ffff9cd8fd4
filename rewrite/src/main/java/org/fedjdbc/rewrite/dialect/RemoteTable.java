package org.fedjdbc.rewrite.dialect;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * What a server says of the table behind a foreign table.
 *
 * @param name quoted and qualified for the server
 * @param columns by the position of the declared column; absent if the server has no such column
 * @param uniqueKeys sets of positions that no two rows share, the primary key first
 * @param indexes those that can give its rows in order, the primary key first; none if the server is not asked
 * @param inherited whether other tables inherit from it, whose rows its keys do not bind
 * @param styled whether what is read from it may depend on the session's time zone or styles, as with a view
 * @param triggered whether a write is known to, or might, run a trigger; false if the server is not asked
 * @param rows an estimate
 */
public record RemoteTable(
        String name,
        Map<Integer, RemoteColumn> columns,
        List<List<Integer>> uniqueKeys,
        boolean hasPrimaryKey,
        List<List<IndexPart>> indexes,
        boolean inherited,
        boolean styled,
        boolean transactional,
        boolean triggered,
        double rows) {
    /** Stands for the size of a view, or of a table that was never analysed. */
    public static final double UNKNOWN_ROWS = 100_000;

    /** What the server stores when an INSERT leaves the column out. */
    public enum Generation {
        NONE,
        DEFAULT,
        IDENTITY
    }

    /** @param position that of the declared column, or -1 for anything else */
    public record IndexPart(int position, boolean descending) {}

    /** Whether no two of the rows that a query sees agree in these columns. */
    public boolean isUnique(Collection<Integer> positions) {
        return !inherited && uniqueKeys.stream().anyMatch(positions::containsAll);
    }

    /** The column behind a declared one. */
    public RemoteColumn column(Table table, int position) {
        RemoteColumn column = columns.get(position);
        if (column == null) {
            throw new Refusal(
                    SqlState.REMOTE_COLUMN_MISSING,
                    "Column \"%s\" of foreign table \"%s\" is not in %s on server \"%s\". Correct its name, or give it a column_name option."
                            .formatted(table.fields().get(position).name(), table, name, table.server()));
        }
        return column;
    }

    /**
     * @param name quoted for the server
     * @param type with the server's own name for it as its spelling
     * @param byDefault the default in the server's SQL; empty if there is none, or the server is not asked
     */
    public record RemoteColumn(String name, SqlType type, boolean nullable, Generation generation, String byDefault) {
        private static final Pattern VOLATILE = Pattern.compile("(?i)\\b(\\w*uuid\\w*|sys_guid|rand(om)?|nextval)\\(");

        public RemoteColumn(String name, SqlType type, boolean nullable, Generation generation) {
            this(name, type, nullable, generation, "");
        }

        public boolean drawsFromSequence() {
            return generation == Generation.IDENTITY || byDefault.contains("nextval(");
        }

        /** Whether each row gets another default. */
        public boolean hasVolatileDefault() {
            return drawsFromSequence() || VOLATILE.matcher(byDefault).find();
        }

        /** Only MySQL and MariaDB allow that, and they quote the name. */
        public boolean defaultReads(RemoteColumn other) {
            return other.name.startsWith("`") && byDefault.contains(other.name);
        }

        public String typeName() {
            return requireNonNullElse(type.spelling(), "");
        }
    }
}
