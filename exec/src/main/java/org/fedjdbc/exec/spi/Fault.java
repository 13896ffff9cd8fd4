package org.fedjdbc.exec.spi;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an error means, whichever database reported it. Each has its code on PostgreSQL and on MySQL. */
public enum Fault {
    DUPLICATE_KEY("23505", "23000", 1062),
    NULL_NOT_ALLOWED("23502", "23000", 1048),
    NO_DEFAULT("23502", "HY000", 1364),
    MISSING_PARENT("23503", "23000", 1452),
    HAS_CHILDREN("23503", "23000", 1451),
    /** The same under RESTRICT, which PostgreSQL tells apart since release 18. */
    RESTRICTED("23001", "23000", 1451),
    CHECK_FAILED("23514", "23000", 4025),
    TOO_LONG("22001", "22001", 1406),
    OUT_OF_RANGE("22003", "22003", 1264),
    BAD_VALUE("22P02", "22007", 1366),
    DIVISION_BY_ZERO("22012", "22012", 1365),
    MORE_THAN_ONE_ROW("21000", "21000", 1242),
    /** A trigger or routine has refused, in words of its own. */
    RAISED("P0001", "45000", 1644),
    /** The transaction lost to another one, and may succeed if it is run again. */
    CONFLICT("40001", "40001", 1213),
    LOCK_UNAVAILABLE("55P03", "HY000", 1205),
    /** The same under NOWAIT, which MySQL tells apart. */
    LOCKED("55P03", "HY000", 3572),
    CANCELLED("57014", "70100", 1317),
    TIMED_OUT("57014", "70100", 1969),
    READ_ONLY("25006", "25006", 1792),
    NOT_PERMITTED("42501", "42000", 1142),
    PARAMETER_MISSING("22023", "07001", 0),
    CONNECTION_LOST("HV00N", "HV00N", 0),
    OTHER("HV00L", "HV00L", 0);

    private final String postgresState;
    private final String mysqlState;
    private final int mysqlCode;

    Fault(String postgresState, String mysqlState, int mysqlCode) {
        this.postgresState = postgresState;
        this.mysqlState = mysqlState;
        this.mysqlCode = mysqlCode;
    }

    /** For a driver that uses PostgreSQL's SQLStates, or at least the standard's classes. */
    public static Fault ofState(@Nullable String state) {
        if (state == null || state.startsWith("HV")) {
            return OTHER;
        }
        return Stream.of(values())
                .filter(fault -> fault != PARAMETER_MISSING && fault.postgresState.equals(state))
                .findFirst()
                .orElse(
                        switch (state.substring(0, Math.min(2, state.length()))) {
                            case "08" -> CONNECTION_LOST;
                            case "40" -> state.equals("40003") ? OTHER : CONFLICT;
                            case "22" -> BAD_VALUE;
                            case "23" -> CHECK_FAILED;
                            case "45", "P0" -> RAISED;
                            default -> OTHER;
                        });
    }

    public static Optional<Fault> ofMySqlCode(int code) {
        return Stream.of(values())
                .filter(fault -> code != 0 && fault.mysqlCode == code)
                .findFirst();
    }

    public String postgresState() {
        return postgresState;
    }

    public String mysqlState() {
        return mysqlState;
    }

    public int mysqlCode() {
        return mysqlCode;
    }

    public boolean isViolation() {
        return postgresState.startsWith("23");
    }

    public boolean concernsColumn() {
        return this == NULL_NOT_ALLOWED || this == NO_DEFAULT;
    }

    /** Whether the rows are the cause, so that the server says of them what the home would have said. */
    public boolean concernsRows() {
        return this == RAISED || postgresState.matches("2[123].*");
    }

    /** Of the class that JDBC gives to the state. */
    public static SQLException exception(String message, String state, int code, @Nullable Throwable cause) {
        return switch (state.substring(0, 2)) {
            case "22" -> new SQLDataException(message, state, code, cause);
            case "23" -> new SQLIntegrityConstraintViolationException(message, state, code, cause);
            case "40" -> new SQLTransactionRollbackException(message, state, code, cause);
            case "42" -> new SQLSyntaxErrorException(message, state, code, cause);
            default -> new SQLException(message, state, code, cause);
        };
    }
}
