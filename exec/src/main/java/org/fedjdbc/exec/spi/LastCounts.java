package org.fedjdbc.exec.spi;

import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Source;

/**
 * Keeps up the functions by which a session asks about its last statement. After one on foreign tables, they would
 * describe some step of the driver's.
 */
public interface LastCounts {
    /** For a home that has no such functions. */
    LastCounts NONE = new LastCounts() {};

    default void beforeForeign(Source statement) {}

    /** @param count -1 for a statement that returned rows, or failed */
    default void afterForeign(Source statement, Jdbc.Work<Long> count) throws SQLException {}

    default void beforeOwn(String sql, Grammar grammar, List<Command> commands) throws SQLException {}

    default void transactionEnded() {}
}
