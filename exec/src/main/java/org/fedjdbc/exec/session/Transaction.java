package org.fedjdbc.exec.session;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.exec.session.RemoteTransaction.Scope;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Written;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Reference;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** The home's transaction, which the remote ones follow, whether it is steered through JDBC or in SQL. */
public final class Transaction {
    /** @param key the JDBC savepoint, or its name in SQL */
    private record Mark(Object key, String name, String remoteName) {}

    private static final Pattern LEVEL = Pattern.compile("isolation level (serializable|repeatable read|read)");

    private static final Pattern PLAIN_WRITE =
            Pattern.compile("(?i)\\s*(insert|update|delete|replace|savepoint|release|rollback)\\b");
    private static final Pattern QUERY = Pattern.compile("(?i)\\b(select|from|using|join)\\b(?<!delete from)");
    private static final Pattern AUTOCOMMIT = Pattern.compile("(?<!global)[ @.]autocommit (?!0|off|false)");
    private static final Pattern READ_ONLY_SETTING =
            Pattern.compile("set (local |session )?transaction_read_only (to )?(on|true|1)");

    private final Session session;
    private final Connection home;
    private final HomeWrites homeWrites;
    private final StatementTransaction ofStatement;
    private final List<Mark> marks = new ArrayList<>();
    private boolean begun;
    private boolean underWay;

    private int markCount;
    private @Nullable Branch lastBranch;
    private String modes = "";
    private @Nullable Integer isolation;
    private @Nullable Boolean readOnlyByDefault;

    Transaction(Session session, Connection home) {
        this.session = session;
        this.home = home;
        this.homeWrites = new HomeWrites(session);
        this.ofStatement = new StatementTransaction(session, home);
    }

    /** Whether the application is in a transaction. */
    public boolean isOpen() throws SQLException {
        return begun || (!home.getAutoCommit() && !ofStatement.isOpen());
    }

    public StatementTransaction ofStatement() {
        return ofStatement;
    }

    /** Whether a transaction has run a statement, and has not yet ended. */
    boolean isUnderWay() {
        return underWay || begun;
    }

    private void noteStatement(String sql) throws SQLException {
        if (isOpen()) {
            underWay = true;
            homeWrites.noteStatement(sql);
        }
    }

    /** Before a statement on foreign tables. */
    void startStatement(ForeignStatement statement, Execution execution) throws SQLException {
        String sql = statement.source().text();
        noteStatement(sql);
        if (underWay && statement.namesHomeTables() && statement.verb() == ForeignStatement.Verb.READ) {
            session.borrower().noteHomeStatement(sql);
        }
        if (underWay
                && session.home().locksSources()
                && statement.verb() == ForeignStatement.Verb.WRITE
                && !statement.source().token(0).is("select")
                && isolation() > Connection.TRANSACTION_READ_COMMITTED) {
            execution.lockSources();
        }
        noteReads(statement);
    }

    private void noteReads(ForeignStatement statement) {
        if (underWay) {
            for (RemoteSession remote : session.openRemotes()) {
                if (remote.transaction().holdsLocks()
                        && (statement.namesHomeTables()
                                || statement.servers().size() > 1
                                || !statement.servers().contains(remote.server()))
                        && mayRead(statement.source().text())) {
                    remote.transaction().noteReadElsewhere();
                }
            }
        }
    }

    /** A write without a query sees the newest rows, and locks them. */
    private static boolean mayRead(String sql) {
        return !PLAIN_WRITE.matcher(sql).lookingAt() || QUERY.matcher(sql).find();
    }

    /** Commits or undoes what only the statement held, at home and on the servers. */
    void endStatement(ForeignStatement statement, boolean succeeded, Execution execution) throws SQLException {
        noteReads(statement);
        boolean kept = false;
        SQLException failure = null;
        try {
            if (succeeded) {
                commitStatement(statement);
                kept = true;
            }
        } finally {
            ofStatement.rollBack();
            if (!isUnderWay()) {
                homeWrites.forget();
                lastBranch = null;
            }
            for (RemoteSession remote : session.openRemotes()) {
                try {
                    remote.endStatement(kept, statement.mentioned(), execution);
                } catch (SQLException e) {
                    failure = e;
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void commitStatement(ForeignStatement statement) throws SQLException {
        if (underWay) {
            for (RemoteSession remote : session.openRemotes()) {
                remote.participant().checkSources();
            }
        }
        if (!ofStatement.isOpen()) {
            ofStatement.commit();
            return;
        }
        if (session.isAborted()) {
            // COMMIT would roll back without a word.
            Jdbc.execute(home, "SELECT 1");
        }
        homeWrites.noteStatement(statement.source().text());
        List<RemoteSession> holding = session.openRemotes().stream()
                .filter(remote -> remote.isInStatement() && remote.transaction().holdsLocks())
                .toList();
        new Commit(session, holding).run(homeWrites, ofStatement::commit);
    }

    /** Before a write to a server. If the statement may write at home too, the two must stand or fall together. */
    public void encloseHomeWrites(ForeignStatement statement) throws SQLException {
        if (homeWrites.mayComeFrom(statement)) {
            ofStatement.begin();
        }
    }

    boolean mayRunCode(Set<Reference> names) throws SQLException {
        return homeWrites.through(names) != Written.NO;
    }

    /** The application has got hold of the home's own connection. */
    public void noteUnwrapped() {
        homeWrites.noteUnwrapped();
    }

    /** Whether some server's work waits for the transaction's end. */
    boolean reachesServers() {
        return !participants().isEmpty();
    }

    /** In autocommit, PostgreSQL's driver refuses JDBC's commit and rollback, even after BEGIN. */
    public boolean endsThroughJdbc() throws SQLException {
        return !home.getAutoCommit()
                || (begun && session.hasKnownHome() && !session.home().errorsAbortTransaction());
    }

    int isolation() throws SQLException {
        Matcher level = LEVEL.matcher(modes);
        if (level.find()) {
            return switch (level.group(1)) {
                case "serializable" -> Connection.TRANSACTION_SERIALIZABLE;
                case "repeatable read" -> Connection.TRANSACTION_REPEATABLE_READ;
                default -> Connection.TRANSACTION_READ_COMMITTED;
            };
        }
        if (isolation == null) {
            isolation = session.home().isolation(home);
        }
        return isolation;
    }

    public boolean isReadOnly() throws SQLException {
        if (modes.contains("read only") || modes.contains("read write")) {
            return modes.contains("read only");
        }
        if (readOnlyByDefault == null) {
            readOnlyByDefault = session.home().isReadOnly(home);
        }
        return readOnlyByDefault || (home.isReadOnly() && session.home().enforcesReadOnly(isOpen()));
    }

    /** Asks the home now what other threads would otherwise ask it while it is busy. */
    public void settle() throws SQLException {
        isolation();
        isReadOnly();
    }

    /** After the application has changed the connection's level or mode. */
    public void forgetCharacteristics() {
        isolation = null;
        readOnlyByDefault = null;
    }

    List<String> savepoints() {
        return marks.stream().map(Mark::remoteName).toList();
    }

    synchronized String newBranch() throws SQLException {
        lastBranch = lastBranch == null ? session.coordinator().firstBranch() : lastBranch.next();
        return lastBranch.toString();
    }

    private List<RemoteSession> writers() {
        return participants().stream()
                .filter(remote -> remote.transaction().isWritten())
                .toList();
    }

    private List<RemoteSession> participants() {
        return session.openRemotes().stream()
                .filter(remote -> remote.transaction().scope() == Scope.HOME)
                .toList();
    }

    /** @param atHome commits the home's own transaction */
    public void commit(Jdbc.Action atHome) throws SQLException {
        List<RemoteSession> participants = participants();
        try {
            if (participants.isEmpty() || session.isAborted()) {
                atHome.run();
            } else {
                Session.checked(() -> {
                    new Commit(session, participants).run(homeWrites, atHome);
                    return participants;
                });
            }
        } catch (SQLException | RuntimeException e) {
            if (!participants.isEmpty()) {
                Jdbc.attempt("roll back", () -> rollBackHome(home));
            }
            if (e instanceof RemoteFailure failure) {
                throw failure.asErrorOf(session.home());
            }
            throw e;
        } finally {
            end();
        }
    }

    public void commitImplicitly() throws SQLException {
        if (isOpen()) {
            commit(() -> Jdbc.execute(home, "COMMIT"));
        }
    }

    static void rollBackHome(Connection home) throws SQLException {
        if (home.getAutoCommit()) {
            Jdbc.execute(home, "ROLLBACK");
        } else {
            home.rollback();
        }
    }

    public void rollback(Jdbc.Action atHome) throws SQLException {
        try {
            atHome.run();
        } finally {
            end();
        }
    }

    private void end() {
        participants().forEach(remote -> remote.participant().rollback());
        marks.clear();
        begun = false;
        underWay = false;
        homeWrites.forget();
        session.borrower().forgetHomeLocks();
        lastBranch = null;
        modes = "";
        session.transactionEnded();
    }

    /** Rolls everything back after one part is lost, and leaves the home as its own deadlock would. */
    void abort() {
        boolean explicit = begun;
        Jdbc.attempt("roll back", () -> rollback(() -> rollBackHome(home)));
        if (explicit && session.home().errorsAbortTransaction()) {
            begun = Jdbc.attempt("begin", () -> Jdbc.execute(home, "BEGIN"));
        }
    }

    public void savepointSet(Object key, String name) throws SQLException {
        Mark mark = new Mark(key, savepointName(name), "fed_" + ++markCount);
        marks.add(mark);
        underWay = underWay || isOpen();
        everywhere((remote, connection) -> remote.setSavepoint(connection, mark.remoteName()));
    }

    public void rolledBackTo(Object key) throws SQLException {
        int index = indexOf(key);
        String name = marks.get(index).remoteName();
        marks.subList(index + 1, marks.size()).clear();
        session.settingsMayHaveReverted();
        everywhere((remote, connection) -> remote.rollbackTo(connection, name));
    }

    public void released(Object key) throws SQLException {
        int index = indexOf(key);
        String name = marks.get(index).remoteName();
        marks.subList(index, marks.size()).clear();
        everywhere((remote, connection) -> remote.release(connection, name));
    }

    /** PostgreSQL tells quoted names apart by their case, and MySQL does not. */
    private String savepointName(String name) {
        return session.hasKnownHome() && session.home().errorsAbortTransaction() ? name : name.toLowerCase(Locale.ROOT);
    }

    private int indexOf(Object key) {
        for (int i = marks.size() - 1; i >= 0; i--) {
            if (marks.get(i).key() == key
                    || (key instanceof String name && marks.get(i).name().equals(savepointName(name)))) {
                return i;
            }
        }
        // The home accepted a savepoint that was set out of sight, as inside a procedure.
        marks.add(0, new Mark(key, "", "fed_unknown"));
        return 0;
    }

    private interface SavepointStep {
        void run(RemoteTransaction remote, Connection connection) throws SQLException;
    }

    private void everywhere(SavepointStep step) throws SQLException {
        for (RemoteSession remote : participants()) {
            session.reporting(() -> {
                remote.participant().follow(connection -> step.run(remote.transaction(), connection));
                return remote;
            });
        }
    }

    /** Runs a statement of the home's own, and keeps the remote transactions in step with what it does. */
    public <T> T passThrough(String sql, List<Command> commands, Jdbc.Work<T> atHome) throws SQLException {
        try {
            session.lastCounts().before(sql, commands);
            session.lastKey().before(sql, commands);
        } catch (SQLException e) {
            throw session.refuse(e);
        }
        boolean controls = commands.size() == 1
                && (commands.get(0).kind() == Command.Kind.COMMIT
                        || commands.get(0).kind() == Command.Kind.ROLLBACK);
        if (controls) {
            String chained = modes;
            List<T> result = new ArrayList<>(1);
            if (commands.get(0).kind() == Command.Kind.COMMIT) {
                commit(() -> result.add(atHome.run()));
            } else {
                rollback(() -> result.add(atHome.run()));
            }
            begun = commands.get(0).chains();
            modes = begun ? chained : "";
            return result.get(0);
        }
        try {
            for (Command command : commands) {
                before(command, commands.size() > 1);
            }
        } catch (SQLException e) {
            throw session.refuse(e);
        }
        noteStatement(sql);
        T result;
        try {
            result = underWay ? inTransaction(sql, atHome) : atHome.run();
        } catch (SQLException e) {
            homeFailed(e);
            session.doubtImports(e);
            throw e;
        }
        for (Command command : commands) {
            after(command);
        }
        return result;
    }

    private <T> T inTransaction(String sql, Jdbc.Work<T> atHome) throws SQLException {
        session.borrower().noteHomeStatement(sql);
        if (!session.borrower().hasLoans()) {
            return atHome.run();
        }
        if (mayRead(sql)) {
            participants().forEach(remote -> remote.transaction().noteReadElsewhere());
        }
        return session.borrower().waiting(atHome);
    }

    /** MySQL ends the whole transaction on a deadlock. */
    void homeFailed(SQLException error) {
        if (!session.openRemotes().isEmpty()
                && !session.home().errorsAbortTransaction()
                && session.home().classify(error) == Fault.CONFLICT) {
            end();
        }
    }

    private void before(Command command, boolean inScript) throws SQLException {
        if (command.kind() == Command.Kind.READ) {
            return;
        }
        boolean holding = !writers().isEmpty();
        if (holding
                && (command.kind() == Command.Kind.TWO_PHASE
                        || (inScript && command.kind().controlsTransaction()))) {
            throw SqlState.UNSUPPORTED.exception(
                    "This transaction has changed foreign tables, so it must be ended by a COMMIT or ROLLBACK that is a statement of its own.");
        }
        boolean setsAutocommit = command.kind() == Command.Kind.SETTING
                && AUTOCOMMIT.matcher(command.modes()).find();
        if (setsAutocommit && home.getAutoCommit()) {
            // Only a change from off to on commits.
            return;
        }
        if (session.commitsImplicitly(command)) {
            commitImplicitly();
        } else if (holding && setsAutocommit) {
            throw SqlState.UNSUPPORTED.exception(
                    "This transaction has changed foreign tables. End it before setting autocommit to anything but 0 or 1.");
        } else if (command.kind() == Command.Kind.WRITE || command.kind() == Command.Kind.DEFINITION) {
            beforeHomeWrite();
        }
    }

    public void beforeHomeWrite() throws SQLException {
        if (!homeWrites.isSeen()
                && (isOpen() || ofStatement.isOpen())
                && !session.federation().hasTransientHome()) {
            session.reporting(() -> AtomicCommit.require(session, writers(), true, new Execution(Duration.ZERO)));
            homeWrites.noteWrite();
            session.borrower().noteHomeWrite();
        }
    }

    void beforeRemoteWrite(RemoteSession remote, Execution execution) throws SQLException {
        if (isOpen() && !remote.transaction().isWritten()) {
            AtomicCommit.require(
                    session,
                    Stream.concat(writers().stream(), Stream.of(remote)).toList(),
                    homeWrites.isSeen(),
                    execution);
        }
    }

    private void after(Command command) throws SQLException {
        switch (command.kind()) {
            case BEGIN -> {
                begun = true;
                modes = command.modes() + " " + modes;
            }
            case COMMIT, ROLLBACK, TWO_PHASE -> {
                end();
                begun = command.chains() || command.modes().matches("xa (start|begin) .*");
            }
            case SAVEPOINT -> savepointSet(command, command.savepoint());
            case ROLLBACK_TO -> rolledBackTo(command.savepoint());
            case RELEASE -> released(command.savepoint());
            case SETTING -> {
                // Outside a transaction, PostgreSQL ignores the modes and MySQL keeps them for the next one.
                boolean applies =
                        isOpen() || (session.hasKnownHome() && !session.home().errorsAbortTransaction());
                if (applies && command.modes().startsWith("set transaction")) {
                    modes = command.modes() + " " + modes;
                } else if (isOpen()
                        && session.hasKnownHome()
                        && session.home().errorsAbortTransaction()
                        && READ_ONLY_SETTING.matcher(command.modes()).matches()) {
                    modes = "read only " + modes;
                }
                // On MySQL, SET autocommit can end the transaction.
                underWay &= isOpen();
                forgetCharacteristics();
                session.settingsChanged();
            }
            case DEFINITION -> session.definitionsChanged(command);
            case READ, WRITE -> {
                if (command.mayDefine()) {
                    session.definitionsChanged(command);
                }
                statementEnded();
            }
        }
    }

    /** In autocommit a statement is a transaction, and uses up the modes that were set for the next one. */
    void statementEnded() throws SQLException {
        if (!modes.isEmpty() && !isOpen()) {
            modes = "";
        }
    }
}
