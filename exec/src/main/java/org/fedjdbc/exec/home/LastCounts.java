package org.fedjdbc.exec.home;

import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.SqlState;

/**
 * MySQL's {@code row_count()} and {@code found_rows()} describe the session's last statement, which after one on foreign
 * tables is some step of the driver's. The count is restored only if the next statement asks for it.
 */
public final class LastCounts {
    private static final Pattern MAY_ASK = Pattern.compile("(?i)row_count|found_rows");

    private final HomeSession session;
    private OptionalLong rowCount = OptionalLong.empty();
    private boolean foundRowsLost;

    LastCounts(HomeSession session) {
        this.session = session;
    }

    /** @param count -1 for a statement that returned rows, or failed */
    public void note(ForeignStatement statement, Jdbc.Work<Long> count) throws SQLException {
        if (statement.source().grammar().has(Grammar.Feature.MYSQL_TOKENS)) {
            rowCount = OptionalLong.of(count.run());
            // The home runs such a query itself, and last.
            foundRowsLost = !statement.source().hasWord("sql_calc_found_rows");
        }
    }

    void transactionEnded() {
        rowCount = OptionalLong.empty();
    }

    /** The driver's own steps would come first. */
    public void before(ForeignStatement statement) {
        Source source = statement.source();
        if (source.grammar().has(Grammar.Feature.MYSQL_TOKENS)
                && (source.calls("row_count") || source.calls("found_rows"))) {
            throw Refusal.unsupported(
                    "A statement on foreign tables cannot use row_count() or found_rows(). Select the count first, and pass it as a parameter.");
        }
    }

    /** Before a statement of the home's own. */
    public void before(String sql, List<Command> commands) throws SQLException {
        if (rowCount.isEmpty() && !foundRowsLost) {
            return;
        }
        Source source = new Source(MAY_ASK.matcher(sql).find() ? sql : "", session.grammar());
        if (foundRowsLost && source.calls("found_rows")) {
            throw SqlState.UNSUPPORTED.exception(
                    "After a statement on foreign tables, found_rows() needs a query with SQL_CALC_FOUND_ROWS.");
        }
        if (rowCount.isPresent() && source.hasWord("row_count")) {
            session.home().restoreRowCount(session.connection(), rowCount.getAsLong());
        }
        rowCount = OptionalLong.empty();
        foundRowsLost &= commands.stream().noneMatch(command -> command.kind() == Command.Kind.READ);
    }
}
