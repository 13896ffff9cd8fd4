package org.fedjdbc.exec.run;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.exec.session.Knowledge;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.plan.Fold;
import org.fedjdbc.rewrite.plan.Fragment;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Applies a plan's {@link Fold}s to the rows that were fetched, wherever they suit. */
final class Folding implements AutoCloseable {
    private static final int MAX_GROUPS = 50_000;
    private static final long MAX_GROUP_BYTES = 4 << 20;

    /** The most bytes that the home is sent for each key that exists. */
    private static final int MAX_SPARSENESS = 4;

    /** A server need not make groups that have at most so many rows on average, if there are at least so many groups. */
    private static final int SMALL_GROUP = 4;

    private static final int MANY_GROUPS = 10_000;

    private final List<Fold> folds;
    private final HomeDialect home;
    private final Knowledge knowledge;
    private final Map<Fragment, RowBuffer> rows = new HashMap<>();
    private final Map<Fold, KeyClasses> classified = new HashMap<>();
    private final Map<Fold, Sql> conditions = new HashMap<>();

    Folding(List<Fold> folds, HomeDialect home, Knowledge knowledge) {
        this.knowledge = knowledge;
        this.folds = folds;
        this.home = home;
    }

    /** The query without its grouping, if the last run showed that to be of little use. */
    Optional<Sql> ungrouped(Fragment facts) {
        for (Fold fold : folds) {
            if (fold instanceof Fold.Fetched fetched
                    && fetched.facts().equals(facts)
                    && fetched.ungrouped() != null
                    && knowledge.isPreferred(fetched.ungrouped().sql())) {
                return Optional.of(fetched.ungrouped().sql());
            }
        }
        return Optional.empty();
    }

    /** Called on the thread that fetched the rows, while other servers may still be working. */
    void add(Fragment fragment, RowBuffer fetched) throws SQLException {
        Fold fold = folds.stream()
                .filter(each -> each.dimension().equals(fragment))
                .findFirst()
                .orElse(null);
        KeyClasses classes = fold == null
                ? null
                : KeyClasses.of(
                        fetched, fold.key(), fold instanceof Fold.AtHome ? Fold.AtHome.MAX_CLASSES : MAX_GROUPS);
        synchronized (this) {
            rows.put(fragment, fetched);
            if (classes != null) {
                classified.put(fold, classes);
            }
        }
    }

    /**
     * Called once every fragment has been added.
     *
     * @param room the most bytes that the home may be sent to look keys up in
     */
    void apply(long room) throws SQLException {
        Map<Fragment, RowBuffer> fetched = Map.copyOf(rows);
        for (Fold fold : folds) {
            Fragment dimension = fold.dimension();
            boolean folded;
            try (KeyClasses classes = classified.remove(fold)) {
                folded = classes != null
                        && canNumber(classes, dimension, fold.key())
                        && foldOtherSide(fold, classes, room / folds.size());
                if (folded) {
                    rows.put(
                            dimension,
                            RowBuffer.of(
                                    dimension.outputs().size(),
                                    requireNonNull(classes).representatives()));
                }
            }
            if (fold instanceof Fold.Fetched sums && sums.ungrouped() != null) {
                long sent = requireNonNull(fetched.get(sums.facts())).rows();
                long groups =
                        Math.min(sent, requireNonNull(fetched.get(dimension)).rows());
                knowledge.prefer(
                        sums.ungrouped().sql(),
                        folded
                                && groups >= MANY_GROUPS
                                && Math.max(sent, Math.round(sums.ungrouped().rows())) <= SMALL_GROUP * groups);
            }
        }
    }

    /** The rows to ship. */
    RowBuffer rows(Fragment fragment) {
        return requireNonNull(rows.get(fragment));
    }

    Sql condition(Fold.AtHome fold) {
        return conditions.getOrDefault(fold, fold.unfolded());
    }

    private static boolean canNumber(KeyClasses classes, Fragment fragment, int key) {
        SqlType type = fragment.outputs().get(key).type();
        return type.is(Kind.INTEGER) && type.holds(classes.representatives().size());
    }

    private boolean foldOtherSide(Fold fold, KeyClasses classes, long room) throws SQLException {
        return fold instanceof Fold.AtHome atHome ? lookUp(atHome, classes, room) : addUp((Fold.Fetched) fold, classes);
    }

    private boolean lookUp(Fold.AtHome fold, KeyClasses classes, long room) {
        long span = classes.lastKey() - classes.firstKey();
        if (span < 0
                || span
                        >= Math.min(
                                room, MAX_SPARSENESS * rows(fold.dimension()).rows())) {
            return false;
        }
        byte[] bytes = new byte[(int) span + 1];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) classes.classOf(classes.firstKey() + i);
        }
        conditions.put(fold, fold.folded(home, bytes, classes.firstKey()));
        return true;
    }

    private boolean addUp(Fold.Fetched fold, KeyClasses classes) throws SQLException {
        Fragment facts = fold.facts();
        try {
            Collection<@Nullable Object[]> groups =
                    canNumber(classes, facts, fold.factKey()) ? groups(fold, classes) : null;
            if (groups == null) {
                return false;
            }
            for (int total : fold.totals()) {
                Coercion fitting = new Coercion(facts.outputs().get(total).type(), null);
                groups.forEach(group -> fitting.apply(group[total]));
            }
            rows.put(facts, RowBuffer.of(facts.outputs().size(), List.copyOf(groups)));
            return true;
        } catch (ArithmeticException | Unfit tooLarge) {
            // The home may still have room for the total, and otherwise has its own words for this.
            return false;
        }
    }

    /** Null if they are too many. */
    private @Nullable Collection<@Nullable Object[]> groups(Fold.Fetched fold, KeyClasses classes) throws SQLException {
        int[] totals = fold.totals().stream().mapToInt(Integer::intValue).toArray();
        boolean byClassAlone = fold.facts().outputs().size() == totals.length + 1;
        Map<RowKey, @Nullable Object[]> groups = new LinkedHashMap<>();
        @Nullable Object[][] latest = new Object[classes.representatives().size() + 1][];
        long bytes = 0;
        RowSource facts = rows(fold.facts()).read();
        for (Object[] row = facts.next(); row != null; row = facts.next()) {
            int number = row[fold.factKey()] instanceof Long key ? classes.classOf(key) : 0;
            if (number == 0) {
                continue;
            }
            if (!byClassAlone || latest[number] == null) {
                @Nullable Object[] keys = row.clone();
                keys[fold.factKey()] = (long) number;
                for (int total : totals) {
                    keys[total] = null;
                }
                int before = groups.size();
                latest[number] = groups.computeIfAbsent(new RowKey(keys), absent -> keys.clone());
                bytes += groups.size() > before ? RowBuffer.weigh(keys) : 0;
                if (groups.size() > MAX_GROUPS || bytes > MAX_GROUP_BYTES) {
                    return null;
                }
            }
            @Nullable Object[] group = latest[number];
            for (int total : totals) {
                group[total] = sum(group[total], row[total]);
            }
        }
        return groups.values();
    }

    private static @Nullable Object sum(@Nullable Object sum, @Nullable Object term) {
        if (sum == null || term == null) {
            return sum == null ? term : sum;
        } else if (sum instanceof Long whole && term instanceof Long other) {
            return Math.addExact(whole, other);
        } else if (sum instanceof BigDecimal number && term instanceof BigDecimal other) {
            return number.add(other);
        }
        throw new Unfit("it is not finite");
    }

    @Override
    public void close() {
        classified.values().forEach(KeyClasses::close);
        classified.clear();
    }
}
