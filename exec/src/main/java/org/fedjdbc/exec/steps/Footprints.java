package org.fedjdbc.exec.steps;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.Fact;
import org.fedjdbc.exec.run.LiveFacts;
import org.fedjdbc.exec.run.Request;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.transaction.Footprint;
import org.fedjdbc.exec.transaction.Footprint.Effect;
import org.fedjdbc.exec.transaction.Snapshots;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Reference;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.syntax.TableMentions.Role;

/** Works out a statement's {@link Footprint}, and runs it so that it sees all of each commit or none. */
public final class Footprints {
    private record ReadsSnapshot(List<Name> function) implements Fact<Boolean> {}

    private record IsTransactional(List<Name> table) implements Fact<Boolean> {}

    private final Session session;
    private final ForeignStatement statement;

    private Footprints(Session session, ForeignStatement statement) {
        this.session = session;
        this.statement = statement;
    }

    /**
     * @param oneStep false for a batch
     * @param discard frees a result that must not be used
     */
    public static <T> T isolated(
            Session session, Request request, boolean oneStep, Jdbc.Work<T> work, Snapshots.Discard<T> discard)
            throws SQLException {
        ForeignStatement statement = request.statement();
        Snapshots snapshots = session.snapshots();
        if (!snapshots.apply()) {
            return snapshots.plainly(work);
        } else if (isOnOneServer(session, statement) && snapshots.spareOneServer()) {
            return snapshots.alone(
                    statement.servers().iterator().next(),
                    statement.verb() != ForeignStatement.Verb.READ,
                    request.execution(),
                    work,
                    discard);
        }
        return snapshots.run(
                new Footprints(session, statement).find(oneStep && !statement.needsSteps(), request.fetchSize() != 0),
                table -> new LiveFacts(session, request).remoteTable(table).name(),
                request.execution(),
                work,
                discard);
    }

    private static boolean isOnOneServer(Session session, ForeignStatement statement) throws SQLException {
        return !statement.namesHomeTables()
                && statement.servers().size() == 1
                && statement.virtual().isEmpty()
                && !callsReader(session, statement);
    }

    private static boolean callsReader(Session session, ForeignStatement statement) throws SQLException {
        for (Reference reference : statement.calls()) {
            if (readsSnapshot(session, reference.name())) {
                return true;
            }
        }
        return false;
    }

    /** See {@link Home#readsSnapshot}. */
    static boolean readsSnapshot(Session session, List<Name> function) throws SQLException {
        return session.factCache()
                .fact(new ReadsSnapshot(function), () -> session.home().readsSnapshot(session.connection(), function));
    }

    private Footprint find(boolean oneStep, boolean streams) throws SQLException {
        Map<Server, Table> read = new LinkedHashMap<>();
        Set<Server> written = new HashSet<>();
        boolean readsHome = callsReader(session, statement);
        boolean changesHome = session.transaction().writes().mayComeFrom(statement);
        boolean lasting = false;
        boolean query = statement.verb() == ForeignStatement.Verb.READ;
        for (Mention mention : statement.allMentions()) {
            boolean isTarget = !query
                    && !statement.isBulk()
                    && (mention.role() == Role.TARGET || statement.changesAnyJoinedTable());
            boolean isRead = mention.role() != Role.TARGET || !statement.onlyInserts();
            Table foreign = statement.mentions().get(mention);
            Optional<ForeignStatement> parts = statement.virtual().containsKey(mention)
                    ? PartitionPruning.overAll(
                            session,
                            session.analyze("SELECT 1 FROM "
                                    + mention.span().of(statement.source().text())))
                    : Optional.empty();
            List<Table> tables = foreign != null
                    ? List.of(foreign)
                    : parts.map(ForeignStatement::mentioned).orElse(List.of());
            for (Table table : tables) {
                Remote product = Connector.remoteOf(table.server());
                if (isRead
                        && (product.twoPhase().isPresent()
                                || product.lastResource().isPresent())) {
                    read.putIfAbsent(table.server(), table);
                }
                if (isTarget) {
                    written.add(table.server());
                }
            }
            if (foreign == null && parts.map(ForeignStatement::namesHomeTables).orElse(true)) {
                readsHome |= isRead;
                changesHome |= isTarget;
                lasting |= isTarget && !isTransactional(mention.name());
            }
        }
        boolean defines = isMoreThanRows(query);
        for (Reference call : statement.calls()) {
            lasting |= session.home()
                    .outlastsRollback(call.name().get(call.name().size() - 1).folded());
        }
        lasting |= !session.home().undoesDefinitions() && (defines || setsVariable());
        Effect effect = lasting
                ? Effect.LASTING_CHANGES
                : changesHome || defines ? Effect.CHANGES : statement.mayLock() ? Effect.LOCKS : Effect.NONE;
        return new Footprint(read, readsHome, written, effect, oneStep, streams);
    }

    /** Such as CREATE TABLE AS, SELECT INTO and SET. */
    private boolean isMoreThanRows(boolean query) {
        Command.Kind kind = session.commands(statement.text()).get(0).kind();
        return query
                ? kind != Command.Kind.READ || statement.source().hasWord("into")
                : kind != Command.Kind.WRITE || statement.isBulk();
    }

    private boolean setsVariable() {
        return statement.source().text().contains(":=");
    }

    private boolean isTransactional(List<Name> table) throws SQLException {
        return session.factCache()
                .fact(
                        new IsTransactional(table),
                        () -> session.home().isTransactional(session.connection(), statement.home(), table));
    }
}
