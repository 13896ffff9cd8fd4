package org.fedjdbc.rewrite.place;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.rewrite.cost.Estimates;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scan;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeySource;

/** The fragments that have been given their turn, and so can supply keys to later ones. */
final class Placed {
    /** @param keys an estimate of how many it has */
    record Supply(KeySource.Fetched source, double keys) {}

    private final Estimates estimates;
    private final List<Fragment> fragments = new ArrayList<>();
    private final Map<Relation, Fragment> byRelation = new HashMap<>();

    Placed(Estimates estimates) {
        this.estimates = estimates;
    }

    void add(Fragment fragment) {
        fragments.add(fragment);
        fragment.fetch().relations().forEach(relation -> byRelation.putIfAbsent(relation, fragment));
    }

    List<Fragment> fragments() {
        return List.copyOf(fragments);
    }

    int nextNumber() {
        return fragments.size() + 1;
    }

    /** The fragment that fetches this column. */
    Optional<Fragment> holding(Scalar value) {
        return Optional.ofNullable(value instanceof Scalar.ColumnRef column ? byRelation.get(column.relation()) : null)
                .filter(fragment -> fragment.fetch().positionOf(value).isPresent());
    }

    /** A slow source is not waited for much longer than it would take, in microseconds, to do without its keys. */
    static Duration patience(double alternative) {
        return Duration.ofMillis(500 + (long) (alternative / 500));
    }

    /** Nothing unless one fragment has all of these columns. */
    Optional<Supply> supply(List<Scalar> columns, Duration patience) {
        return holding(columns.get(0))
                .filter(fragment -> columns.stream()
                        .allMatch(column -> fragment.fetch().positionOf(column).isPresent()))
                .map(fragment -> new Supply(
                        new KeySource.Fetched(
                                fragment.number(),
                                columns.stream()
                                        .map(column -> fragment.fetch()
                                                .positionOf(column)
                                                .orElseThrow())
                                        .toList(),
                                patience,
                                isNarrowed(fragment)),
                        estimates.groups(columns, fragment.estimate().rows())));
    }

    private static boolean isNarrowed(Fragment fragment) {
        Project query = fragment.fetch().query();
        return fragment.estimate().rows() < fragment.estimate().withoutKeys()
                || !query.where().isEmpty()
                || !query.having().isEmpty()
                || query.isPaged()
                || !(query.from() instanceof Scan scan && scan.relation().origin() instanceof Relation.Foreign);
    }
}
