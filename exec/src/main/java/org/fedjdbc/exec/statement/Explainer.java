package org.fedjdbc.exec.statement;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.exec.forward.Forwarded;
import org.fedjdbc.exec.forward.Forwarder;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.run.Bindings;
import org.fedjdbc.exec.run.Clusters;
import org.fedjdbc.exec.run.Fetched;
import org.fedjdbc.exec.run.HomeStatements;
import org.fedjdbc.exec.run.LiveFacts;
import org.fedjdbc.exec.run.Outcome;
import org.fedjdbc.exec.run.Planning;
import org.fedjdbc.exec.run.Reads;
import org.fedjdbc.exec.run.Request;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.FileServer;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.steps.PartitionPruning;
import org.fedjdbc.exec.steps.Steps;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.cost.Estimates;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.physical.FileScan;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.physical.KeyGroups;
import org.fedjdbc.rewrite.physical.Lookup;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlanPrinter;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.ExplainCommand;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** EXPLAIN, for statements on foreign tables. */
final class Explainer {
    static final List<String> SEVERAL = List.of("Result: from several statements, which run one after the other");

    private Explainer() {}

    static Outcome explain(Session session, Request whole, ExplainCommand command) throws SQLException {
        Request request = whole.nested(Sql.copy(whole.statement().source(), command.statement()), session);

        List<String> lines = lines(session, request, command);
        HomeDialect home = request.statement().home();
        List<@Nullable Object[]> rows = new ArrayList<>();
        lines.forEach(line -> rows.add(new Object[] {line}));
        return HomeStatements.show(
                session,
                List.of(Fragment.Output.of("QUERY PLAN", SqlType.text(home.literalCollation()))),
                RowBuffer.of(1, rows),
                HomeStatements.EVERYTHING,
                whole);
    }

    private static List<String> lines(Session session, Request request, ExplainCommand command) throws SQLException {
        ForeignStatement statement = request.statement();
        if (statement.verb() == ForeignStatement.Verb.READ && statement.needsSteps()) {
            Sql narrowed;
            try (Steps steps = new Steps(session, request, Statements::run)) {
                narrowed = PartitionPruning.narrowed(steps);
            }
            return session.analyze(narrowed.toString()).isEmpty()
                    ? List.of("Home: " + narrowed)
                    : lines(session, request.nested(narrowed, session), command);
        } else if (statement.verb() != ForeignStatement.Verb.READ && statement.verb() != ForeignStatement.Verb.WRITE) {
            throw unexplainable();
        }
        Optional<Forwarded> whole = Forwarder.choose(session, request, request);
        if (whole.isPresent() || statement.needsSteps()) {
            return withTotal(
                    session,
                    request,
                    command.analyze(),
                    whole.map(Forwarded::explain).orElse(SEVERAL));
        } else if (statement.verb() == ForeignStatement.Verb.WRITE) {
            return write(session, request, command.analyze());
        }
        return command.analyze()
                ? measure(session, request, command.verbose())
                : plan(session, request, command.verbose());
    }

    static Refusal unexplainable() {
        return Refusal.unsupported("With foreign tables, EXPLAIN takes a query, INSERT, UPDATE, DELETE or MERGE.");
    }

    private static List<String> write(Session session, Request request, boolean analyze) throws SQLException {
        List<String> lines = new ArrayList<>(PlanPrinter.print(new Planning(session, request).write()));
        if (Clusters.areOffered(request)) {
            lines.add("Route: every table is read directly: the statement writes.");
        }
        return withTotal(session, request, analyze, lines);
    }

    private static List<String> withTotal(Session session, Request request, boolean analyze, List<String> plan)
            throws SQLException {
        List<String> lines = new ArrayList<>(plan);
        if (analyze) {
            long start = System.nanoTime();
            try (Outcome outcome = Statements.run(session, request)) {
                long rows = outcome instanceof Outcome.AtHome home && home.rows() != null
                        ? Jdbc.rows(home.requireRows(), row -> 1).size()
                        : outcome.updateCount();
                lines.add("Total: " + cost(rows, Duration.ofNanos(System.nanoTime() - start)));
            }
        }
        return lines;
    }

    private static List<String> plan(Session session, Request request, boolean verbose) throws SQLException {
        Planning planning = new Planning(session, request);
        Plan plan = planning.preview();
        Bindings bindings = new Bindings(planning.arguments());
        Map<Fragment, List<String>> details = new HashMap<>();
        for (Fragment fragment : plan.fragments()) {
            if (!verbose && !Connector.remoteOf(fragment.server()).describesScans()) {
                continue;
            }
            // Nothing is run, so keys and looked-up values are not known.
            Sql sql = fragment.sql()
                    .fill(slot -> Sql.slot(slot instanceof FileScan scan ? scan.without(Lookup.class) : slot))
                    .fill(Explainer::withoutKeys);
            Sql bound = bindings.sendable(sql).orElse(null);
            if (bound != null) {
                details.put(fragment, details(session, request, fragment, bound, verbose));
            }
        }
        return PlanPrinter.print(plan, fragment -> details.getOrDefault(fragment, List.of()));
    }

    private static Sql withoutKeys(Slot slot) {
        if (slot instanceof KeyFilter) {
            return Sql.text("1 = 1");
        } else if (slot instanceof KeyGroups.Key key) {
            return key.alone();
        }
        return slot instanceof KeyGroups
                ? Sql.EMPTY
                : Sql.slot(slot instanceof Lookup lookup ? new Bound(null, lookup.type()) : slot);
    }

    private static List<String> measure(Session session, Request request, boolean verbose) throws SQLException {
        List<Plan> plans = new ArrayList<>();
        Map<Fragment, Fetched> costs = new HashMap<>();
        long start = System.nanoTime();
        long rows = 0;
        try (Outcome outcome = Reads.run(session, request, false, (plan, run) -> {
            plans.add(plan);
            plan.fragments().forEach(fragment -> run.fetched(fragment).ifPresent(cost -> costs.put(fragment, cost)));
        })) {
            ResultSet result = outcome instanceof Outcome.AtHome home ? home.requireRows() : null;
            while (result != null
                    ? result.next()
                    : ((Outcome.Streamed) outcome).rows().next() != null) {
                rows++;
            }
        }
        Duration total = Duration.ofNanos(System.nanoTime() - start);
        Plan plan = plans.get(0);
        Map<Fragment, List<String>> details = new HashMap<>();
        for (Fragment fragment : plan.fragments()) {
            Fetched cost = requireNonNull(costs.get(fragment));
            List<String> lines = new ArrayList<>(List.of("Actual: "
                    + (plan.home() == null
                            ? cost(rows, total)
                            : cost(cost.rows().rows(), cost.time()))
                    + String.format(
                            Locale.ROOT,
                            " (estimated %.0f)",
                            plan.home() == null
                                    ? new Estimates(
                                                    new LiveFacts(session, request),
                                                    new Arguments(new Planning(session, request).arguments()))
                                            .rows(fragment.fetch().query())
                                    : fragment.estimate().rows())));
            lines.addAll(details(session, request, fragment, cost.sent(), verbose));
            details.put(fragment, lines);
        }
        List<String> lines =
                new ArrayList<>(PlanPrinter.print(plan, fragment -> requireNonNull(details.get(fragment))));
        lines.add("Total: " + cost(rows, total));
        return lines;
    }

    private static String cost(long rows, Duration time) {
        return String.format(Locale.ROOT, "%d %s in %.1f ms", rows, rows == 1 ? "row" : "rows", time.toNanos() / 1e6);
    }

    /** The files that a fragment reads or, if asked for, its server's own plan. */
    private static List<String> details(Session session, Request request, Fragment fragment, Sql sql, boolean verbose)
            throws SQLException {
        RemoteSession remote = session.remote(fragment.server());
        if (remote.remote().describesScans()) {
            return remote.inspect(
                    request.execution(),
                    connection -> connection.unwrap(FileServer.class).describe(sql, request.execution()::isStopped));
        } else if (!verbose) {
            return List.of();
        }
        return Stream.concat(
                        Stream.of("Remote plan:"),
                        remote
                                .inspect(
                                        request.execution(),
                                        connection -> remote.remote().plan(connection, sql))
                                .stream()
                                .map(line -> "  " + line))
                .toList();
    }
}
