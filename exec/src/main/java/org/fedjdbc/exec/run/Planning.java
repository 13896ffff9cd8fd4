package org.fedjdbc.exec.run;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.PlanCache;
import org.fedjdbc.exec.cache.QueryPlan;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.value.Description;
import org.fedjdbc.exec.value.Parameter;
import org.fedjdbc.rewrite.Planner;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Write;
import org.fedjdbc.rewrite.write.WritePlanner;

/** Gets the plan for one run of a statement: from the cache, or else from the planner. */
public final class Planning {
    private static final double LEAST_TELLING_SHARE = 0.1;

    private final Session session;
    private final Request request;
    private final List<Arguments.Given> given;

    public Planning(Session session, Request request) throws SQLException {
        this.session = session;
        this.request = request;
        this.given = new ArrayList<>(request.parameters().size());
        for (Parameter parameter : request.parameters()) {
            given.add(session.home().interpret(parameter));
        }
    }

    Session session() {
        return session;
    }

    Request request() {
        return request;
    }

    public List<Arguments.Given> arguments() {
        return given;
    }

    /** What the first plan of a run may attempt. */
    public PlannerOptions options() throws SQLException {
        PlannerOptions options = PlannerOptions.of(
                        session.federation().settings().is(Setting.PUSHDOWN, "on"),
                        request.resultSetType() == ResultSet.TYPE_FORWARD_ONLY && request.maxFieldSize() == 0)
                .readingDirectly(Clusters.barred(session, request));
        options = session.snapshots().wantsPlainReads() ? options.withoutLookups() : options;
        return comparesLockedRows() ? options.withoutReshaping() : options;
    }

    /** Then the rows must be fetched, which rules out streaming them, and changing them in one statement on their server. */
    private boolean comparesLockedRows() throws SQLException {
        ForeignStatement statement = request.statement();
        for (Server server : statement.servers()) {
            if (session.remote(server).missesChangedRows()) {
                return statement.query().isPresent() ? statement.mayLock() : !statement.onlyInserts();
            }
        }
        return false;
    }

    QueryPlan query(PlannerOptions options) throws SQLException {
        return ready(session.factCache().queries(), options, () -> planQuery(options))
                .plan();
    }

    public WritePlan write(PlannerOptions options) throws SQLException {
        return ready(session.factCache().writes(), options, () -> planWrite(options))
                .plan();
    }

    /** The plan that a run of the write starts with. */
    public WritePlan write() throws SQLException {
        return write(options());
    }

    /** The plan that a run of the query would start with. */
    public Plan preview() throws SQLException {
        PlannerOptions options = options();
        PlanCache.Entry<QueryPlan> cached = session.factCache().queries().find(key(options), given);
        return (cached != null ? cached : planQuery(options)).plan().plan();
    }

    /** Has later runs of the query start with the plan for {@code change} of their options. */
    void startLaterRunsWith(UnaryOperator<PlannerOptions> change) throws SQLException {
        PlannerOptions usual = options();
        PlannerOptions changed = change.apply(usual);
        PlanCache<QueryPlan> cache = session.factCache().queries();
        cache.put(key(usual), ready(cache, changed, () -> planQuery(changed)));
    }

    /** Has the query planned anew if a fragment's size was far from its estimate. */
    void learn(Plan plan, PlanRun run, PlannerOptions options) throws SQLException {
        for (Fragment fragment : options.lookups() ? plan.fragments() : List.<Fragment>of()) {
            Fetched fetched = run.fetched(fragment).orElseThrow();
            OptionalInt offset = fragment.fetch().offset();
            // A few keys tell little of the rest of a table.
            double rows = fetched.rows().rows() / Math.max(fetched.keys().share, LEAST_TELLING_SHARE);
            if (fetched.keys().share > 0
                    && offset.isPresent()
                    && session.factCache()
                            .observations()
                            .note(
                                    request.statement().source().text(),
                                    offset.getAsInt(),
                                    fragment.estimate().withoutKeys(),
                                    rows,
                                    fetched.keys().share == 1)) {
                session.factCache().queries().forget(key(options));
            }
        }
    }

    /** Finds or makes a plan, and checks and sets up on the servers what it rests on. */
    private <P> PlanCache.Entry<P> ready(
            PlanCache<P> cache, PlannerOptions options, Jdbc.Work<PlanCache.Entry<P>> planner) throws SQLException {
        PlanCache.Entry<P> entry = cache.find(key(options), given);
        if (entry == null) {
            entry = planner.run();
        } else {
            for (Server server : request.statement().servers()) {
                session.remote(server).counters().planReused();
            }
        }
        while (!LiveFacts.stillHas(session, entry.homeKeys())) {
            entry = planner.run();
        }
        LiveFacts.verify(session, request, entry.reliedOn());
        LiveFacts.followHome(session, request, entry.styled());
        return entry;
    }

    private PlanCache.Key key(PlannerOptions options) {
        List<PlanCache.ParameterType> types = new ArrayList<>(given.size());
        for (int i = 0; i < given.size(); i++) {
            types.add(new PlanCache.ParameterType(
                    given.get(i).type(), request.parameters().get(i).signature()));
        }
        return new PlanCache.Key(
                request.statement().source().text(),
                request.statement().mentioned(),
                types,
                request.keys().wanted(),
                request.execution().locksSources(),
                options);
    }

    private PlanCache.Entry<QueryPlan> planQuery(PlannerOptions options) throws SQLException {
        Arguments arguments = new Arguments(given);
        LiveFacts facts = new LiveFacts(session, request);
        Planner planner = new Planner(request.statement(), facts, arguments);
        Description description = describe(planner).orElse(null);
        Plan plan = planner.plan(options);
        PlanCache.Entry<QueryPlan> entry = new PlanCache.Entry<>(
                new QueryPlan(plan, plan.prerequisites(), description),
                arguments.assumptions(),
                facts.reliedOn(),
                facts.homeKeys(),
                facts.styled());
        if (!plan.reshaped() || !planner.labelsShowParameters()) {
            session.factCache().queries().put(key(options), entry);
        }
        return entry;
    }

    private PlanCache.Entry<WritePlan> planWrite(PlannerOptions options) throws SQLException {

        boolean wantsRows = request.keys().wanted()
                && (request.statement().write().orElse(null) instanceof Write.Insert
                        || !request.statement().home().has(Trait.REPORTS_INSERT_ID));
        Arguments arguments = new Arguments(given);
        LiveFacts facts = new LiveFacts(session, request);
        WritePlanner.Result planned = WritePlanner.plan(request.statement(), facts, arguments, options, wantsRows);
        WritePlan plan = planned.plan();
        rehearse(planned.rehearsal());
        // There the home rounds values and finds keys by what it knows of the table.
        List<Table> reliedOn = plan instanceof WritePlan.Staged || plan instanceof WritePlan.Streamed
                ? request.statement().mentioned()
                : facts.reliedOn();
        PlanCache.Entry<WritePlan> entry =
                new PlanCache.Entry<>(plan, arguments.assumptions(), reliedOn, facts.homeKeys(), facts.styled());
        session.factCache().writes().put(key(options), entry);
        return entry;
    }

    /** The columns of the result, if the home can tell them in advance. */
    public Optional<Description> describe() throws SQLException {
        return describe(new Planner(request.statement(), new LiveFacts(session, request), new Arguments(given)));
    }

    /** The query over empty tables, for the home to derive its columns from. */
    public Sql overEmptyTables() throws SQLException {
        LiveFacts facts = new LiveFacts(session, request);
        return new Planner(request.statement(), facts, new Arguments(given)).overEmptyTables();
    }

    private Optional<Description> describe(Planner planner) throws SQLException {
        return rehearse(planner.rehearsal())
                .map(seen -> seen.with(planner.provenance(), request.statement().home()));
    }

    private Optional<Description> rehearse(Optional<Sql> text) throws SQLException {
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
