package org.fedjdbc.rewrite.place;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.cost.Estimates;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.remote.Targets;

/** Orders a plan's fetches, smallest first. Keys flow only forwards, so no two fetches wait for each other. */
public final class Placement {
    /** Fetching this few rows costs less than asking for keys. */
    private static final int TINY = 16;

    private static final int ROWS_PER_KEY = 4;

    /** A fetch that has not been given its turn. */
    private record Pending(Fetch fetch, Project reader, double rows) {}

    private final Targets targets;
    private final Estimates estimates;
    private final Fragments fragments;
    private final JoinKeys keys;
    private final boolean sendKeys;
    private final List<Fragment> placed = new ArrayList<>();

    private Placement(Node plan, Binding binding, Targets targets, boolean sendKeys) {
        this.targets = targets;
        this.estimates = new Estimates(binding.facts(), binding.arguments());
        this.fragments = new Fragments(binding, targets);
        this.keys = new JoinKeys(new KeyProbes(plan, binding));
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
                        .forEach(fetch -> pending.add(new Pending(fetch, select, estimates.rows(fetch.query()))));
            }
        }
        while (!pending.isEmpty()) {
            List<List<KeyFlow>> flows = pending.stream().map(this::flowsTo).toList();
            int next = IntStream.range(0, pending.size())
                    .boxed()
                    .min(Comparator.comparingDouble(i -> flows.get(i).stream()
                            .mapToDouble(KeyFlow::share)
                            .reduce(pending.get(i).rows(), (rows, share) -> rows * share)))
                    .orElseThrow();
            Pending first = pending.remove(next);
            placed.add(fragments.part(
                    placed.size() + 1,
                    first.fetch(),
                    flows.get(next),
                    narrowed(first.rows(), flows.get(next)),
                    isRescanned(first.reader())));
        }
        return List.copyOf(placed);
    }

    private List<KeyFlow> flowsTo(Pending pending) {
        return sendKeys && pending.rows() > TINY
                ? keys.flows(
                        pending.fetch(),
                        pending.rows(),
                        targets.of(pending.fetch().server()).dialect(),
                        placed)
                : List.of();
    }

    /** Once keys from a filtered table of the home, or from an earlier fragment, have done their work. */
    private double narrowed(double all, List<KeyFlow> flows) {
        double rows = all;
        for (KeyFlow flow : flows) {
            double count = flow.source() instanceof KeyFilter.Fetched source
                    ? placed.get(source.fragment() - 1).expectedRows()
                    : ((KeyFilter.Probe) flow.source()).filtered() ? Estimates.FEW_ROWS : rows;
            rows = count <= flow.limit() ? Math.min(rows, count * ROWS_PER_KEY) : rows;
        }
        return rows;
    }

    /** A block that is filtered by an outer row is run again for each. */
    private static boolean isRescanned(Project reader) {
        return reader.conditions().stream()
                .anyMatch(condition -> !reader.relations().containsAll(Trees.freeRelations(condition.test())));
    }
}
