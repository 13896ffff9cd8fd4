package org.fedjdbc.exec.run;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.FactCache;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.value.Parameter;
import org.fedjdbc.rewrite.Planner;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * A plan with what it was made for.
 *
 * @param description the result's columns; null if the statement is not understood well enough to know them in advance
 */
record Planned(
        Plan plan,
        List<Slot> prerequisites,
        List<Arguments.Assumption> assumptions,
        List<Table> reliedOn,
        List<Table> styled,
        @Nullable Description description) {
    static List<Arguments.Given> arguments(Session session, Request request) throws SQLException {
        List<Arguments.Given> given = new ArrayList<>(request.parameters().size());
        for (Parameter parameter : request.parameters()) {
            given.add(session.home().interpret(parameter));
        }
        return given;
    }

    static FactCache.PlanKey key(Request request, List<Arguments.Given> given, PlannerOptions options) {
        List<Object> signature = new ArrayList<>(2 * given.size() + 3);
        signature.add(request.keys().wanted());
        signature.add(request.execution().locksSources());
        // An imported table may have been described anew.
        signature.add(request.statement().mentioned());
        for (int i = 0; i < given.size(); i++) {
            signature.add(given.get(i).type());
            signature.add(request.parameters().get(i).signature());
        }
        return new FactCache.PlanKey(request.statement().source().text(), signature, options);
    }

    static void noteReuse(Session session, Request request) throws SQLException {
        for (Server server : request.statement().servers()) {
            session.remote(server).counters().planReused();
        }
    }

    static Planned of(Session session, Request request, List<Arguments.Given> given, PlannerOptions options)
            throws SQLException {
        Planned cached = cached(session, request, given, options);
        Planned planned = cached != null ? cached : make(session, request, given, options);
        if (cached != null) {
            noteReuse(session, request);
        }
        LiveFacts.verify(session, request, planned.reliedOn());
        LiveFacts.followHome(session, planned.styled());
        return planned;
    }

    /** The plan that a run would start with. */
    static Plan preview(Session session, Request request) throws SQLException {
        List<Arguments.Given> given = arguments(session, request);
        PlannerOptions options = Reads.options(session, request);
        Planned cached = cached(session, request, given, options);
        return (cached != null ? cached : make(session, request, given, options)).plan();
    }

    private static @Nullable Planned cached(
            Session session, Request request, List<Arguments.Given> given, PlannerOptions options) throws SQLException {
        for (Object variant : session.factCache().plans(key(request, given, options))) {
            if (variant instanceof Planned cached && Arguments.satisfy(given, cached.assumptions)) {
                return cached;
            }
        }
        return null;
    }

    private static Planned make(Session session, Request request, List<Arguments.Given> given, PlannerOptions options)
            throws SQLException {
        Arguments arguments = new Arguments(given);
        LiveFacts facts = new LiveFacts(session, request);
        Planner planner = new Planner(request.statement(), facts, arguments);
        Description description = rehearse(session, request, planner.rehearsal())
                .map(seen -> seen.with(planner.provenance(), request.statement().home()))
                .orElse(null);
        Plan plan = planner.plan(options);
        Planned planned = new Planned(
                plan, plan.prerequisites(), arguments.assumptions(), facts.reliedOn(), facts.styled(), description);
        if (!plan.reshaped() || !planner.labelsShowParameters()) {
            session.factCache().remember(key(request, given, options), planned);
        }
        return planned;
    }

    static Optional<Description> rehearse(Session session, Request request, Optional<Sql> text) throws SQLException {
        Sql rehearsal = text.orElse(null);
        if (rehearsal == null) {
            return Optional.empty();
        }
        try (PlanRun run = new PlanRun(session, request, List.of(), Plan.of(rehearsal, List.of()));
                PreparedStatement none =
                        HomeStatements.run(session, run.ship(rehearsal), request.parameters(), request.execution())) {
            return Optional.of(Description.of(none.getResultSet().getMetaData()));
        }
    }
}
