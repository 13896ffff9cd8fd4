package org.fedjdbc.exec.transaction;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.fedjdbc.exec.home.History;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.SqlState;

/** Runs the home's own statements, and keeps the servers' transactions in step with what they do. */
public final class PassThrough {
    private static final Pattern PLAIN_WRITE =
            Pattern.compile("(?i)\\s*(insert|update|delete|replace|savepoint|release|rollback)\\b");
    private static final Pattern QUERY = Pattern.compile("(?i)\\b(select|from|using|join)\\b(?<!delete from)");
    private static final Pattern AUTOCOMMIT = Pattern.compile("(?<!global)[ @.]autocommit (?!0|off|false)");
    private static final Pattern RIGHTS = Pattern.compile("\\b(role|authorization|read only|transaction_read_only)\\b");

    private final HomeSession session;
    private final HomeTransaction home;
    private final GlobalTransaction transaction;
    private final CatchUp catchUp;

    public PassThrough(HomeSession session, GlobalTransaction transaction, CatchUp catchUp) {
        this.session = session;
        this.home = session.transaction();
        this.transaction = transaction;
        this.catchUp = catchUp;
    }

    public <T> T run(String sql, List<Command> commands, Jdbc.Work<T> atHome) throws SQLException {
        try {
            if (commands.stream().allMatch(this::isWorkOfTransaction)) {
                home.branch().beforeStatement(false);
            }
            noteUse(sql, commands);
            session.lastCounts().beforeOwn(sql, session.grammar(), commands);
            session.lastKey().before(sql, commands);
        } catch (SQLException e) {
            throw session.refuse(e);
        }
        boolean controls = commands.size() == 1
                && (commands.get(0).kind() == Command.Kind.COMMIT
                        || commands.get(0).kind() == Command.Kind.ROLLBACK);
        if (controls) {
            String chained = home.modes();
            List<T> result = new ArrayList<>(1);
            if (commands.get(0).kind() == Command.Kind.COMMIT) {
                transaction.commit(() -> result.add(atHome.run()));
            } else {
                transaction.rollback(() -> result.add(atHome.run()));
            }
            if (commands.get(0).chains()) {
                home.noteBegin(chained);
            }
            return result.get(0);
        }
        try {
            for (Command command : commands) {
                before(command, commands.size() > 1);
            }
        } catch (SQLException e) {
            throw session.refuse(e);
        }
        home.noteStatement(sql);
        T result;
        try {
            result = home.isUnderWay() ? inTransaction(sql, atHome) : atHome.run();
        } catch (SQLException e) {
            if (e instanceof RemoteFailure failure && failure.fault() == Fault.DEADLOCK) {
                return transaction.reporting(() -> {
                    throw failure;
                });
            }
            transaction.homeFailed(e);
            session.doubtImports(e);
            throw e;
        } finally {
            catchUp.noteStatement(null);
        }
        for (Command command : commands) {
            after(command);
        }
        return result;
    }

    private boolean isWorkOfTransaction(Command command) {
        boolean works = switch (command.kind()) {
            case READ, WRITE, SAVEPOINT -> true;
            case SETTING -> command.modes().contains(" select ");
            default -> false;
        };
        return works && session.hasKnownHome() && !session.home().commitsBefore(command);
    }

    private void noteUse(String sql, List<Command> commands) throws SQLException {
        if (!session.hasKnownHome() || !home.isOpen()) {
            return;
        }
        History history = home.history();
        for (Command command : commands) {
            if (command.kind().controlsTransaction()) {
                continue;
            }
            boolean reads = !history.hasSnapshot() && session.home().takesSnapshot(command, sql);
            boolean undone = session.home().undoesDefinitions();
            if (reads
                    || history.hasSnapshot()
                    || commands.size() > 1
                    || (!undone && command.kind() != Command.Kind.SETTING)) {
                history.noteStatement(reads);
            } else if (undone) {
                history.noteSetting(() -> Jdbc.execute(session.connection(), sql));
            }
            if (command.kind() != Command.Kind.SETTING) {
                history.noteUse(true, List.of());
                transaction.lockWatch().prepare();
            }
        }
    }

    private <T> T inTransaction(String sql, Jdbc.Work<T> atHome) throws SQLException {
        session.borrower().noteHomeStatement(sql);
        if (!session.borrower().hasLoans()) {
            return atHome.run();
        }
        if (mayRead(sql)) {
            transaction.participants().forEach(remote -> remote.transaction().noteReadElsewhere());
        }
        return transaction.lockWatch().during(() -> session.borrower().waiting(atHome));
    }

    /** A write without a query sees the newest rows, and locks them. */
    static boolean mayRead(String sql) {
        return !PLAIN_WRITE.matcher(sql).lookingAt() || QUERY.matcher(sql).find();
    }

    private void before(Command command, boolean inScript) throws SQLException {
        if (command.kind() == Command.Kind.READ) {
            return;
        }
        boolean holding = !transaction.writers().isEmpty();
        if (holding
                && (command.kind() == Command.Kind.TWO_PHASE
                        || (inScript && command.kind().controlsTransaction()))) {
            throw SqlState.UNSUPPORTED.exception(
                    "This transaction has changed foreign tables, so it must be ended by a COMMIT or ROLLBACK that is a statement of its own.");
        }
        if (command.kind() == Command.Kind.SETTING
                && RIGHTS.matcher(command.modes()).find()) {
            session.temporaryTables().beforeRightsChange();
        }
        boolean setsAutocommit = command.kind() == Command.Kind.SETTING
                && AUTOCOMMIT.matcher(command.modes()).find();
        if (setsAutocommit && session.connection().getAutoCommit()) {
            // Only a change from off to on commits.
            return;
        }
        if (session.hasKnownHome() && session.home().commitsBefore(command)) {
            transaction.commitImplicitly();
        } else if (holding && setsAutocommit) {
            throw SqlState.UNSUPPORTED.exception(
                    "This transaction has changed foreign tables. End it before setting autocommit to anything but 0 or 1.");
        } else if (command.kind() == Command.Kind.WRITE || command.kind() == Command.Kind.DEFINITION) {
            transaction.beforeHomeWrite();
        }
    }

    private void after(Command command) throws SQLException {
        switch (command.kind()) {
            case BEGIN -> home.noteBegin(command.modes());
            case COMMIT, ROLLBACK, TWO_PHASE -> {
                transaction.end();
                if (command.modes().matches("xa (start|begin) .*")) {
                    home.noteBegin("");
                    home.branch().leaveAlone();
                } else if (command.chains()) {
                    home.noteBegin("");
                }
            }
            case SAVEPOINT -> transaction.savepointSet(command, command.savepoint());
            case ROLLBACK_TO -> transaction.rolledBackTo(command.savepoint());
            case RELEASE -> transaction.released(command.savepoint());
            case SETTING -> {
                home.noteSetting(command);
                session.settingsChanged();
            }
            case DEFINITION -> session.definitionsChanged(command);
            case READ, WRITE -> {
                if (command.mayDefine()) {
                    session.definitionsChanged(command);
                }
                home.statementEnded();
            }
        }
    }
}
