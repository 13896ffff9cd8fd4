package org.fedjdbc.exec.run;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.physical.Lookup;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.sql.Slot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs queries that name foreign tables. */
final class Reads {
    /** Sees a run before it is cleaned up. */
    @FunctionalInterface
    interface Observer {
        void ran(Plan plan, PlanRun run) throws SQLException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Reads.class);

    private Reads() {}

    static PlannerOptions options(Session session, Request request) throws SQLException {
        return PlannerOptions.of(
                        session.federation().settings().is(Setting.PUSHDOWN, "on"),
                        request.resultSetType() == ResultSet.TYPE_FORWARD_ONLY && request.maxFieldSize() == 0)
                .readingDirectly(Clusters.barred(session, request));
    }

    /** @param nested whether it serves another statement, whose snapshots it must share */
    static Outcome run(Session session, Request request, boolean nested) throws SQLException {
        return run(session, request, nested, (plan, run) -> {});
    }

    static Outcome run(Session session, Request request, boolean nested, Observer observer) throws SQLException {
        List<Arguments.Given> arguments = Planned.arguments(session, request);
        PlannerOptions usual = options(session, request);
        PlannerOptions first = nested && Clusters.areOffered(request)
                ? usual.readingDirectly(Clusters.allBarred(request, "it serves another statement"))
                : usual;
        return retreating(request, first, options -> {
            Planned planned = Planned.of(session, request, arguments, options);
            List<Slot> prerequisites = planned.prerequisites();
            Jdbc.Work<Outcome> work = () -> {
                try (PlanRun run = new PlanRun(session, request, arguments, planned.plan())) {
                    run.lookUp(prerequisites, nested);
                    Outcome outcome = planned.plan().home() == null
                            ? stream(session, request, planned, run)
                            : atHome(session, request, planned, run);
                    observer.ran(planned.plan(), run);
                    return outcome;
                } catch (SQLException e) {
                    if (!Clusters.canBeAvoided(planned.plan(), e)) {
                        throw e;
                    }
                    // The message may quote the statement's values.
                    LOG.warn(
                            "A statement failed on its cluster, and is run again directly ({}).",
                            e instanceof RemoteFailure failure ? failure.fault() : e.getSQLState());
                    throw new Setback(tried -> tried.readingDirectly(
                            Clusters.allBarred(request, "the attempt through the cluster failed")));
                }
            };
            return guarded(session, asksHome(prerequisites), work);
        });
    }

    static <T> T guarded(Session session, List<Plan> plans, Jdbc.Work<T> work) throws SQLException {
        return guarded(session, plans.stream().anyMatch(plan -> asksHome(plan.prerequisites())), work);
    }

    /** A failed lookup or guard must leave the home's transaction able to run a humbler plan. */
    static <T> T guarded(Session session, boolean asksHome, Jdbc.Work<T> work) throws SQLException {
        if (asksHome
                && session.home().hasOneSnapshotPerTransaction()
                && !session.transaction().isOpen()) {
            return session.transaction().ofStatement().inSnapshot(work);
        }
        return asksHome
                ? session.transaction()
                        .ofStatement()
                        .attempt(
                                work,
                                error -> error instanceof Setback
                                        || (error instanceof RemoteFailure failure && failure.invitesRetry()))
                : work.run();
    }

    static boolean asksHome(List<Slot> prerequisites) {
        return !prerequisites.isEmpty()
                && prerequisites.stream()
                        .anyMatch(slot -> slot instanceof Lookup
                                || (slot instanceof KeyFilter filter && filter.source() instanceof KeyFilter.Probe));
    }

    @FunctionalInterface
    interface Attempt<T> {
        T run(PlannerOptions options) throws SQLException;
    }

    /** Each setback gives something up, so this ends. */
    static <T> T retreating(Request request, PlannerOptions initial, Attempt<T> attempt) throws SQLException {
        for (PlannerOptions options = initial; ; ) {
            try {
                return attempt.run(options);
            } catch (Setback setback) {
                PlannerOptions humbler = setback.retreatFrom(options);
                if (humbler.equals(options)) {
                    throw setback.getCause() instanceof SQLException cause ? cause : setback;
                }
                options = humbler;
                request.execution().resume();
            }
        }
    }

    private static Outcome stream(Session session, Request request, Planned planned, PlanRun run) throws SQLException {
        Fragment fragment = planned.plan().fragments().get(0);
        return new Outcome.Streamed(new RowStream(
                session, run.stream(fragment), fragment.outputs(), requireNonNull(planned.description()), request));
    }

    private static Outcome atHome(Session session, Request request, Planned planned, PlanRun run) throws SQLException {
        run.fetch();
        PreparedStatement statement = HomeStatements.prepare(
                session,
                run.ship(requireNonNull(planned.plan().home())),
                request.parameters(),
                request.resultSetType());
        statement.setMaxRows((int) Math.min(Integer.MAX_VALUE, request.maxRows()));
        statement.setFetchSize(request.fetchSize());
        statement.setMaxFieldSize(request.maxFieldSize());
        ResultSet rows = execute(statement, session, request, run) ? statement.getResultSet() : null;
        Description description = planned.description();
        if (description != null && rows != null && !planned.plan().reshaped()) {
            // The home's own word counts where it differs, as after one of its tables has changed.
            description = description.hasTypesOf(rows.getMetaData()) && description.hasLabelsOf(rows.getMetaData())
                    ? description
                    : null;
        } else if (description != null && rows != null && !description.hasTypesOf(rows.getMetaData())) {
            // The home typed a rewritten expression otherwise than the original, or one of its tables has changed.
            statement.close();
            List<Arguments.Given> arguments = Planned.arguments(session, request);
            PlannerOptions usual = options(session, request);
            session.factCache()
                    .remember(
                            Planned.key(request, arguments, usual),
                            Planned.of(session, request, arguments, usual.withoutReshaping()));
            throw new Setback(PlannerOptions::withoutReshaping);
        }
        return new Outcome.AtHome(
                statement, rows, description, request.fetchSize() == 0 ? () -> {} : run.handOverCleanup());
    }

    static boolean execute(PreparedStatement statement, Session session, Request request, PlanRun run)
            throws SQLException {
        try {
            return HomeStatements.execute(statement, session, request.execution());
        } catch (SQLException e) {
            throw run.isGuarded() && session.home().isGuardFailure(e) ? new Setback(PlannerOptions::withoutLookups) : e;
        }
    }
}
