package org.fedjdbc.rewrite.place;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.fedjdbc.rewrite.cost.Estimates;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.JoinRegion;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeySource;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Finds the join keys of a grouping fetch that can give way to one key for each of their {@link KeyGroups}. */
record GroupedKeys(KeyProbes probes, Placed placed, Estimates estimates) {
    /** Fewer rows are not worth the sending of keys. */
    private static final int LEAST_ROWS = 100;

    private static final int MAX_FETCHED_KEYS = 250_000;
    private static final int MAX_PROBED_KEYS = 20_000;

    /** A key takes about a third of the time to send that a row takes to fetch. */
    private static final int KEYS_PER_ROW = 3;

    private static final Set<Kind> COMPARED_IN_THE_DRIVER = EnumSet.of(
            Kind.INTEGER,
            Kind.DECIMAL,
            Kind.TEXT,
            Kind.CHAR,
            Kind.DATE,
            Kind.TIMESTAMP,
            Kind.UUID,
            Kind.BOOLEAN,
            Kind.ENUM);

    /** @param groups an estimate of their number */
    record Grouping(Scalar.ColumnRef column, KeySource source, int limit, double groups) {}

    static boolean mayApply(Fetch fetch, Project reader, RemoteDialect dialect) {
        Project query = fetch.query();
        return dialect.can(RemoteDialect.Ability.KEY_TABLES)
                && !query.isPaged()
                && query.having().isEmpty()
                && query.groupKeys().stream()
                        .anyMatch(key -> Block.of(reader).solePartner(key).isPresent())
                && Lists.identitySet(JoinRegion.of(reader.from()).members()).contains(fetch);
    }

    /** @param rows those that the fetch would have without groups */
    List<Grouping> of(Fetch fetch, Project reader, double rows) {
        if (rows < LEAST_ROWS) {
            return List.of();
        }
        Block block = Block.of(reader);
        List<Grouping> found = new ArrayList<>();
        double merged = 1;
        for (Scalar key : fetch.query().groupKeys()) {
            Optional<Grouping> grouping =
                    block.solePartner(key).flatMap(partner -> grouping((Scalar.ColumnRef) key, partner, block, rows));
            grouping.ifPresent(found::add);
            merged *= grouping.map(Grouping::groups).orElseGet(() -> estimates.groups(List.of(key), rows));
        }
        return merged <= rows / 2 ? found : List.of();
    }

    /** @param conditions those that hold for every row of its inner joins */
    private record Block(Project select, JoinRegion region, List<Condition> conditions) {
        static Block of(Project select) {
            JoinRegion region = JoinRegion.of(select.from());
            return new Block(select, region, Lists.concat(select.where(), region.conditions()));
        }

        List<Scalar.ColumnRef> uses(Predicate<Scalar> counted) {
            return select.uses().stream()
                    .filter(counted)
                    .flatMap(use -> Trees.freeColumns(use).stream())
                    .toList();
        }

        /** The column that a key is joined to, if both are whole numbers and the block has no other use for the key. */
        Optional<Scalar.ColumnRef> solePartner(Scalar key) {
            if (!(key instanceof Scalar.ColumnRef column) || column.kind() != Kind.INTEGER) {
                return Optional.empty();
            }
            return conditions.stream()
                    .flatMap(condition -> Trees.equated(condition.test()).stream())
                    .filter(pair -> pair.contains(column)
                            && uses(any -> true).stream()
                                            .filter(column::isSameColumn)
                                            .count()
                                    == 1)
                    .map(pair -> pair.get(1 - pair.indexOf(column)))
                    .filter(partner -> partner.kind() == Kind.INTEGER
                            && region.members().stream()
                                    .anyMatch(member -> !(member instanceof Join)
                                            && member.relations().contains(partner.relation())
                                            && !member.relations().contains(column.relation())))
                    .findFirst();
        }
    }

    private Optional<Grouping> grouping(Scalar.ColumnRef column, Scalar.ColumnRef partner, Block block, double rows) {
        // A probe applies these itself, so the rows that pass need not agree in their columns.
        List<Condition> own = partner.relation().homeTable().isEmpty()
                ? List.of()
                : block.conditions().stream()
                        .filter(condition -> condition.span() != null
                                && KeyProbes.isRepeatable(condition.test())
                                && Trees.freeRelations(condition.test()).equals(Set.of(partner.relation())))
                        .toList();
        Set<Scalar> applied = Lists.identitySet(Condition.tests(own));
        List<Scalar.ColumnRef> uses = block.uses(use -> !applied.contains(use));
        if (uses.stream().filter(partner::isSameColumn).count() > 1) {
            return Optional.empty();
        }
        double budget = KEYS_PER_ROW * rows;
        Fragment side = placed.holding(partner).orElse(null);
        if (side != null) {
            List<Scalar> others = side.fetch().query().values().stream()
                    .filter(value -> !partner.isSameColumn(value))
                    .toList();
            return placed.supply(Lists.concat(List.of(partner), others), Placed.patience(budget))
                    .flatMap(supply -> weighed(
                            column,
                            supply.source(),
                            others,
                            side.estimate().rows(),
                            Math.min(budget, MAX_FETCHED_KEYS)));
        }
        List<Scalar.ColumnRef> others = uses.stream()
                .filter(used -> used.relation() == partner.relation() && !partner.isSameColumn(used))
                .distinct()
                .toList();
        return partner.relation().homeTable().isPresent()
                        && others.stream().allMatch(GroupedKeys::isComparedInTheDriver)
                ? probes.withColumns(partner, others, own)
                        .filter(choice -> 2 * choice.cost() < budget)
                        .flatMap(choice -> weighed(
                                column,
                                choice.probe(),
                                List.copyOf(others),
                                choice.rows(),
                                Math.min(budget, MAX_PROBED_KEYS)))
                : Optional.empty();
    }

    /** A char of no length would lose its trailing spaces. */
    private static boolean isComparedInTheDriver(Scalar.ColumnRef column) {
        return COMPARED_IN_THE_DRIVER.contains(column.kind())
                && (column.kind() != Kind.CHAR || column.type().size() != SqlType.ANY);
    }

    /** Of a column without statistics it is hoped that its values repeat, since the run can still do without groups. */
    private Optional<Grouping> weighed(
            Scalar.ColumnRef column, KeySource source, List<Scalar> others, double keys, double limit) {
        double groups = others.stream()
                .mapToDouble(other -> estimates.distinct(other).orElse(1))
                .max()
                .orElse(1);
        return keys <= limit && groups <= keys / 2
                ? Optional.of(new Grouping(column, source, (int) limit, groups))
                : Optional.empty();
    }
}
