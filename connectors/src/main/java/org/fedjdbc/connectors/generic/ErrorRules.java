package org.fedjdbc.connectors.generic;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.util.List;
import java.util.function.Predicate;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Diagnostics.Item;
import org.fedjdbc.exec.spi.Fault;

/**
 * How to read one database's errors. Several give all violations one SQLState, or none.
 *
 * @param signs the first that matches decides; if none does, the SQLState
 * @param column a pattern whose group finds the column that lacks a value in a message
 * @param constraint the same for the constraint that is violated
 */
public record ErrorRules(List<Sign> signs, String column, String constraint) {
    public static final ErrorRules STANDARD =
            new ErrorRules(List.of(), "column [\"']([^\"')\\n]+)", "(?:constraint|unique index) [\"']([^\"']+)");

    public record Sign(Predicate<SQLException> test, Fault fault) {}

    public static Sign code(int code, Fault fault) {
        return code(code, "", fault);
    }

    /** @param words that the message must have too */
    public static Sign code(int code, String words, Fault fault) {
        return new Sign(
                error -> error.getErrorCode() == code
                        && String.valueOf(error.getMessage()).contains(words),
                fault);
    }

    /** @param pattern how the message starts, before any value that it quotes */
    public static Sign start(String pattern, Fault fault) {
        return new Sign(error -> String.valueOf(error.getMessage()).matches("(?s)" + pattern + ".*"), fault);
    }

    public ErrorRules with(Sign... own) {
        return new ErrorRules(List.of(own), column, constraint);
    }

    Fault classify(SQLException error) {
        if (error instanceof SQLRecoverableException || error instanceof SQLNonTransientConnectionException) {
            return Fault.CONNECTION_LOST;
        }
        return signs.stream()
                .filter(sign -> sign.test().test(error))
                .map(Sign::fault)
                .findFirst()
                .orElseGet(() -> Fault.ofState(error.getSQLState()));
    }

    Diagnostics diagnose(SQLException error) {
        return classify(error).concernsColumn()
                ? Diagnostics.NONE.reading(Item.COLUMN, error, column)
                : Diagnostics.NONE.reading(Item.CONSTRAINT, error, constraint);
    }
}
