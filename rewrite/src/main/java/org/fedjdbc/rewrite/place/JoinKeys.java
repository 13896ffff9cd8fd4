package org.fedjdbc.rewrite.place;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.jspecify.annotations.Nullable;

/** Finds where the keys for a fetch can come from: an earlier fragment, or else the home. */
record JoinKeys(KeyProbes probes) {
    List<KeyFlow> flows(Fetch fetch, double rows, RemoteDialect dialect, List<Fragment> earlier) {
        int limit = (int) Math.min(
                Math.max(100, rows / 2),
                Math.min(
                        KeyFlow.MAX_KEYS,
                        dialect.maxValues() / 2 / Math.max(1, fetch.matches().size())));
        // A slow source is not waited for much longer than fetching everything would take.
        Duration patience = Duration.ofMillis(500 + (long) (rows / 200));
        return fetch.matches().stream()
                .flatMap(match -> Stream.iterate(match.source(), Objects::nonNull, JoinKeys::origin)
                        .filter(source -> agrees(source, match.column()))
                        .flatMap(source -> fetched(source, earlier, patience)
                                .map(keys -> new KeyFlow(match.column(), keys, source.type(), limit, 0.2))
                                .or(() -> probes.of(source)
                                        .map(probe -> new KeyFlow(
                                                match.column(),
                                                probe,
                                                source.type(),
                                                limit,
                                                probe.filtered() ? 0.05 : 0.5)))
                                .stream())
                        .limit(1))
                .toList();
    }

    private static Optional<KeyFilter.Fetched> fetched(Scalar source, List<Fragment> earlier, Duration patience) {
        return earlier.stream()
                .filter(fragment -> source instanceof Scalar.ColumnRef)
                .flatMap(fragment -> fragment.fetch().positionOf(source).stream()
                        .mapToObj(column -> new KeyFilter.Fetched(fragment.number(), column, patience)))
                .findFirst();
    }

    private static boolean agrees(Scalar source, Scalar.ColumnRef column) {
        return (source.kind().isExactNumber() && column.kind().isExactNumber())
                || (source.kind() == column.kind()
                        && Objects.equals(
                                source.type().collation(), column.type().collation()));
    }

    /** Where a derived table's column comes from. It has no values that its origin lacks. */
    private static @Nullable Scalar origin(Scalar scalar) {
        return scalar instanceof Scalar.ColumnRef column
                        && column.index() >= 0
                        && column.relation().origin() instanceof Relation.Derived derived
                        && derived.query() instanceof Project select
                ? select.fields().get(column.index()).value()
                : null;
    }
}
