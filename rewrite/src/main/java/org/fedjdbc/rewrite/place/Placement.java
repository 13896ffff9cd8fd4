package org.fedjdbc.rewrite.place;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.cost.Estimates;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.remote.Targets;

/** Orders a plan's fetches, smallest first. Keys flow only forwards, so no two fetches wait for each other. */
public final class Placement {

    /** A fetch whose groups could be merged waits for other sides of up to so many times its size. */
    private static final int PATIENCE_OF_GROUPS = 3;

    /** A fetch that has not been given its turn. */
    private record Pending(Fetch fetch, Project reader, double rows, boolean mayMerge) {}

    private final Binding binding;
    private final Targets targets;
    private final Estimates estimates;
    private final Fragments fragments;
    private final Placed placed;
    private final JoinKeys keys;
    private final GroupedKeys groups;
    private final boolean sendKeys;

    private Placement(Node plan, Binding binding, Targets targets, boolean sendKeys) {
        this.binding = binding;
        this.targets = targets;
        this.estimates = new Estimates(binding.facts(), binding.arguments());
        this.fragments = new Fragments(binding, targets);
        this.placed = new Placed(estimates);
        KeyProbes probes = new KeyProbes(plan, binding, estimates, placed);
        this.keys = new JoinKeys(probes, placed, estimates, binding.home());
        this.groups = new GroupedKeys(probes, placed, estimates);
        this.sendKeys = sendKeys;
    }

    public static List<Fragment> place(Node plan, Binding binding, Targets targets, PlannerOptions options) {
        return new Placement(plan, binding, targets, options.lookups()).place(plan);
    }

    private List<Fragment> place(Node plan) {
        List<Pending> pending = new ArrayList<>();
        for (Node node : plan.descendants()) {
            if (node instanceof Project select) {
                select.fetches()
                        .forEach(fetch -> pending.add(new Pending(
                                fetch, select, rows(fetch), GroupedKeys.mayApply(fetch, select, dialect(fetch)))));
            }
        }
        while (!pending.isEmpty()) {
            List<List<KeyFlow>> flows = pending.stream().map(this::flowsTo).toList();
            double[] sizes = IntStream.range(0, pending.size())
                    .mapToDouble(i -> Math.max(1, pending.get(i).rows() * KeyFlow.share(flows.get(i))))
                    .toArray();
            int next = next(pending, sizes);
            Pending first = pending.remove(next);
            placed.add(fragments.part(
                    placed.nextNumber(),
                    first.fetch(),
                    flows.get(next),
                    sendKeys && first.mayMerge() ? groups.of(first.fetch(), first.reader(), sizes[next]) : List.of(),
                    new Fragment.Estimate(
                            sizes[next],
                            first.rows(),
                            estimates.rowsBeforeFilters(first.fetch().query())),
                    use(first.fetch(), first.reader())));
        }
        return placed.fragments();
    }

    private int next(List<Pending> pending, double[] sizes) {
        List<Integer> bySize = IntStream.range(0, pending.size())
                .boxed()
                .sorted(Comparator.comparingDouble(
                        i -> sizes[i] * (pending.get(i).mayMerge() ? PATIENCE_OF_GROUPS : 1)))
                .toList();
        Fetch smallest = pending.get(bySize.get(0)).fetch();
        return bySize.stream()
                .filter(i -> yields(smallest, pending.get(i).fetch()))
                .findFirst()
                .orElse(bySize.get(0));
    }

    /**
     * A write locks few rows only if it has keys. So whatever the estimates say, it lets a fetch go first that picks rows by
     * locking them, as a queue's does, or that gains nothing by waiting.
     */
    private boolean yields(Fetch fetch, Fetch other) {
        return isWritten(fetch)
                && keys.mayLockTooMuch(fetch)
                && !isWritten(other)
                && (other.lock() != null || !other.takesKeys());
    }

    private static boolean isWritten(Fetch fetch) {
        RowLock lock = fetch.lock();
        return lock != null && lock.forWrite();
    }

    private double rows(Fetch fetch) {
        return fetch.offset().stream()
                .mapToObj(binding.facts().statistics()::observedRows)
                .flatMapToDouble(OptionalDouble::stream)
                .findFirst()
                .orElseGet(() -> estimates.rows(fetch.query()));
    }

    private RemoteDialect dialect(Fetch fetch) {
        return targets.of(fetch.server()).dialect();
    }

    private List<KeyFlow> flowsTo(Pending pending) {
        return sendKeys ? keys.flows(pending.fetch(), pending.rows(), dialect(pending.fetch())) : List.of();
    }

    private static Fragment.Use use(Fetch fetch, Project reader) {
        int inputs = reader.from().leaves().size();
        // A block that is filtered by an outer row is run again for each.
        boolean correlated = reader.conditions().stream()
                .anyMatch(condition -> !reader.relations().containsAll(Trees.freeRelations(condition.test())));
        // With more equalities than a tree has, a planner expects next to no rows, and joins the rest in nested loops.
        boolean cyclic = inputs > 2
                && reader.conditions().stream()
                                .filter(condition ->
                                        Trees.equated(condition.test()).isPresent())
                                .count()
                        >= inputs;
        boolean meetsHomeTables = fetch.matches().stream()
                .flatMap(match -> Trees.freeRelations(match.source()).stream())
                .anyMatch(other -> reader.fetches().stream().noneMatch(each -> each.has(other)));
        return new Fragment.Use(inputs, meetsHomeTables, correlated || cyclic);
    }
}
