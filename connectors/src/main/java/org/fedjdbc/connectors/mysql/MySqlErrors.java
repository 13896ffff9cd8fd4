package org.fedjdbc.connectors.mysql;

import java.sql.SQLException;
import java.util.Optional;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Diagnostics.Item;
import org.fedjdbc.exec.spi.Fault;
import org.jspecify.annotations.Nullable;

/** Reads the errors of MySQL and MariaDB, and makes them as those servers do. */
final class MySqlErrors {
    private static final String PRODUCT = "mysql";

    private final boolean mariadb;
    private final MySqlExceptions driver;

    MySqlErrors(boolean mariadb, MySqlExceptions driver) {
        this.mariadb = mariadb;
        this.driver = driver;
    }

    static Fault classify(SQLException error) {
        // By vendor code, since Connector/J gives a lock timeout the SQLState of a deadlock.
        return switch (error.getErrorCode()) {
            case 1586, 1022, 1859 -> Fault.DUPLICATE_KEY;
            // MySQL says these to a login that may not see the other table.
            case 1216 -> Fault.MISSING_PARENT;
            case 1217 -> Fault.HAS_CHILDREN;
            case 3819 -> Fault.CHECK_FAILED;
            case 1690 -> Fault.OUT_OF_RANGE;
            case 1265, 1292, 3140 -> Fault.BAD_VALUE;
            case 1020, 1614, 1412 -> Fault.CONFLICT;
            case 3572 -> Fault.LOCK_UNAVAILABLE;
            case 1969, 3024 -> Fault.CANCELLED;
            case 1290 -> Fault.READ_ONLY;
            case 1143, 1044 -> Fault.NOT_PERMITTED;
            case 1927, 1053, 4031 -> Fault.CONNECTION_LOST;
            // SIGNAL may give any state. Class 0A would make a pool evict the home's connection.
            case 1644 ->
                Fault.ofState(error.getSQLState()) == Fault.OTHER
                                && !String.valueOf(error.getSQLState()).startsWith("0A")
                        ? Fault.RAISED
                        : Fault.ofState(error.getSQLState());
            default -> MySqlCode.fault(error.getErrorCode()).orElseGet(() -> Fault.ofState(error.getSQLState()));
        };
    }

    static Diagnostics diagnose(SQLException error) {
        Diagnostics known = Diagnostics.NONE
                .with(Item.PRODUCT, PRODUCT)
                .with(Item.STATE, error.getSQLState())
                .with(Item.CODE, String.valueOf(error.getErrorCode()));
        return switch (classify(error)) {
            // The message quotes the value first, so the key is taken from its end. MySQL puts the table before it.
            case DUPLICATE_KEY ->
                known.reading(Item.CONSTRAINT, error, " for key '(?:[^'.]+\\.)?([^']+)'$")
                        .reading(Item.TABLE, error, " for key '([^'.]+)\\.[^']+'$");
            case MISSING_PARENT, HAS_CHILDREN, CHECK_FAILED ->
                known.reading(Item.CONSTRAINT, error, "(?i)constraint ['`]([^'`]+)")
                        .reading(Item.TABLE, error, "`[^`]+`\\.`([^`]+)`");
            case NULL_NOT_ALLOWED, NO_DEFAULT -> known.reading(Item.COLUMN, error, "(?:Column|Field) '([^']+)");
            case RAISED -> known.reading(Item.MESSAGE, error, "(?s)^(?:\\(conn=\\d+\\) )?(.*)");
            default -> known;
        };
    }

    SQLException error(Fault fault, String message, Diagnostics known, @Nullable Throwable cause) {
        int code = known.own(PRODUCT, Item.CODE)
                .map(Integer::valueOf)
                .orElse(MySqlCode.of(fault).number());
        String state = code == MySqlCode.of(fault).number() && fault != Fault.RAISED
                ? MySqlCode.of(fault).state()
                : known.own(PRODUCT, Item.STATE).orElse(MySqlCode.of(fault).state());
        // The two servers have different codes for these.
        if (code == 4025 || code == 3819) {
            code = mariadb ? 4025 : 3819;
            state = mariadb ? "23000" : "HY000";
        } else if (code == 1366 && !mariadb) {
            state = "HY000";
        } else if (fault == Fault.LOCKED && mariadb) {
            code = MySqlCode.of(Fault.LOCK_UNAVAILABLE).number();
        } else if (fault == Fault.TIMED_OUT && !mariadb) {
            code = MySqlCode.of(Fault.CANCELLED).number();
        }
        String worded = known.culprit(fault)
                .flatMap(culprit -> blame(fault, culprit, known))
                .filter(words -> !message.contains(words))
                .map(words -> message + " -- " + words)
                .orElse(message);
        return driver.create(fault, worded, state, code, cause);
    }

    /** The words in which this home names the culprit of a violation. Frameworks search messages for them. */
    private Optional<String> blame(Fault fault, String culprit, Diagnostics known) {
        return Optional.ofNullable(
                switch (fault) {
                    case DUPLICATE_KEY ->
                        known.own(PRODUCT, Item.CODE).isPresent()
                                ? null
                                : "Duplicate entry for key '%s%s'"
                                        .formatted(
                                                mariadb
                                                        ? ""
                                                        : known.get(Item.TABLE)
                                                                .map(table -> table + ".")
                                                                .orElse(""),
                                                culprit);
                    case MISSING_PARENT, HAS_CHILDREN, RESTRICTED -> "CONSTRAINT `" + culprit + "`";
                    case CHECK_FAILED -> mariadb ? "CONSTRAINT `" + culprit + "`" : "constraint '" + culprit + "'";
                    case NULL_NOT_ALLOWED -> "Column '" + culprit + "' cannot be null";
                    case NO_DEFAULT -> "Field '" + culprit + "'";
                    default -> null;
                });
    }
}
