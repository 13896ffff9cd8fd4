package org.fedjdbc.connectors.generic;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.util.List;
import java.util.Map;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Diagnostics.Item;
import org.fedjdbc.exec.spi.Fault;

/** The errors of other databases. Several give all violations one SQLState, or none. */
final class GenericErrors {
    /** How the messages of SQLite and DuckDB start, before any value that they quote. */
    private static final List<Map.Entry<String, Fault>> STARTS = List.of(
            Map.entry("\\[SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY)]", Fault.DUPLICATE_KEY),
            Map.entry("\\[SQLITE_CONSTRAINT_NOTNULL]", Fault.NULL_NOT_ALLOWED),
            Map.entry("\\[SQLITE_CONSTRAINT_FOREIGNKEY]", Fault.MISSING_PARENT),
            Map.entry("\\[SQLITE_CONSTRAINT_TRIGGER]", Fault.RAISED),
            Map.entry("\\[SQLITE_CONSTRAINT", Fault.CHECK_FAILED),
            Map.entry("Constraint Error: (Duplicate key|PRIMARY KEY or UNIQUE)", Fault.DUPLICATE_KEY),
            Map.entry("Constraint Error: NOT NULL", Fault.NULL_NOT_ALLOWED),
            Map.entry("Constraint Error: Violates foreign key.*is still referenced", Fault.HAS_CHILDREN),
            Map.entry("Constraint Error: Violates foreign key", Fault.MISSING_PARENT),
            Map.entry("Constraint Error", Fault.CHECK_FAILED));

    private GenericErrors() {}

    static Fault classify(String scheme, SQLException error) {
        if (error instanceof SQLRecoverableException || error instanceof SQLNonTransientConnectionException) {
            return Fault.CONNECTION_LOST;
        }
        String message = String.valueOf(error.getMessage());
        Fault byState = Fault.ofState(error.getSQLState());
        return switch (scheme) {
            case "h2" ->
                switch (error.getErrorCode()) {
                    case 23503 -> Fault.HAS_CHILDREN;
                    case 23506 -> Fault.MISSING_PARENT;
                    default -> byState;
                };
            case "sqlserver" ->
                switch (error.getErrorCode()) {
                    case 2601, 2627 -> Fault.DUPLICATE_KEY;
                    case 515 -> Fault.NULL_NOT_ALLOWED;
                    case 547 ->
                        message.contains("REFERENCE constraint")
                                ? Fault.HAS_CHILDREN
                                : message.contains("FOREIGN KEY") ? Fault.MISSING_PARENT : Fault.CHECK_FAILED;
                    default -> byState;
                };
            default ->
                STARTS.stream()
                        .filter(start -> message.matches("(?s)" + start.getKey() + ".*"))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(byState);
        };
    }

    static Diagnostics diagnose(String scheme, SQLException error) {
        if (classify(scheme, error).concernsColumn()) {
            return Diagnostics.NONE.reading(
                    Item.COLUMN, error, "(?:column [\"']|constraint failed: [^.]+\\.)([^\"')\\n]+)");
        }
        return Diagnostics.NONE.reading(
                Item.CONSTRAINT,
                error,
                switch (scheme) {
                    // As in "PUBLIC.ONE_EMAIL INDEX PUBLIC.ONE_EMAIL_INDEX_5 ON ..." and "OWNER: PUBLIC.PET FOREIGN KEY
                    // ...".
                    case "h2" -> "violation: \"(?:\\w+\\.)?(\\w+?)(?:_INDEX_\\w+ ON | INDEX |: )";
                    case "sqlite" -> "CHECK constraint failed: (\\w+)\\)";
                    default -> "(?:constraint|unique index) [\"']([^\"']+)";
                });
    }
}
