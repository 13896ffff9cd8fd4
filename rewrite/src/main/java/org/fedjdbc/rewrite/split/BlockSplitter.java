package org.fedjdbc.rewrite.split;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Rows.Block;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.remote.QueryWriter;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Splits one SELECT: its joins and filters first, then its grouping, then its limit. */
final class BlockSplitter {
    private final Splitter splitter;
    private final Binding binding;
    private final HomeDialect home;
    private final Block block;
    private final Demand demand;
    private final JoinSplitter joins;
    private final List<Condition> residual;
    private final List<Scalar> results;

    /** What the home computes before it groups. */
    private final List<Scalar> rowUses = new ArrayList<>();

    private BlockSplitter(Splitter splitter, Block block, List<Restriction> inherited, Demand demand, boolean merging) {
        this.splitter = splitter;
        this.binding = splitter.binding();
        this.home = binding.home();
        this.block = block;
        this.demand = block.ordering().isPaged() || block.ordering().lock() != null ? Demand.EVERY_ROW : demand;
        this.joins = new JoinSplitter(splitter, merging);
        if (block.from() != null) {
            joins.split(block.from(), block.where(), inherited, block.joinsByName());
        }
        this.residual = block.conditions().stream()
                .filter(condition -> !joins.applied.contains(condition))
                .toList();
        this.results = block.results();
        if (this.demand == Demand.ANY_ROW
                && block.ordering().isEmpty()
                && block.grouping() == null
                && block.unusual().isEmpty()) {
            results.removeIf(result ->
                    result instanceof ColumnRef && binding.spanOf(result).isEmpty());
        }
        residual.forEach(condition -> rowUses.add(condition.test()));
        for (Relation relation : joins.remaining.keySet()) {
            if (relation.origin() instanceof Relation.Unknown unknown) {
                rowUses.addAll(unknown.arguments());
            } else if (relation.origin() instanceof Relation.Derived derived) {
                Scalar lateral =
                        new Scalar.Subquery(Scalar.Subquery.Form.SCALAR, List.of(), derived.rows(), SqlType.OTHER);
                rowUses.addAll(Trees.freeColumns(lateral).isEmpty() ? List.of() : List.of(lateral));
            }
        }
    }

    static void split(Splitter splitter, Block block, List<Restriction> inherited, Demand demand) {
        BlockSplitter merged = new BlockSplitter(
                splitter,
                block,
                inherited,
                demand,
                splitter.mayReshape() && block.ordering().lock() == null);
        (merged.isWritable() ? merged : new BlockSplitter(splitter, block, inherited, demand, false)).finish();
    }

    /** Whether every use of a merged relation can be pointed at its stand-in. */
    private boolean isWritable() {
        List<Scalar> starred = block.fields().stream()
                .map(Rows.Field::value)
                .filter(value ->
                        value instanceof ColumnRef && binding.spanOf(value).isEmpty())
                .toList();
        for (Piece piece : joins.pieces.stream().filter(Piece::isMerged).toList()) {
            boolean renamable = piece.usedBy(allUses()).stream()
                    .allMatch(column -> binding.spanOf(column).isPresent()
                            || Stream.concat(
                                            starred.stream(),
                                            binding.dependentKeys().getOrDefault(block, List.of()).stream())
                                    .anyMatch(other -> other == column));
            boolean visible = block.joins().stream()
                    .filter(join -> !join.relations().containsAll(piece.anchor.relations()))
                    .allMatch(join -> piece.usedBy(join.on().stream()
                                    .filter(on -> !joins.applied.contains(on))
                                    .map(Condition::test)
                                    .toList())
                            .isEmpty());
            if (!renamable
                    || !visible
                    || (!starred.isEmpty()
                            && joins.remaining.keySet().stream().anyMatch(relation -> relation.name() == null))) {
                return false;
            }
        }
        return true;
    }

    private List<Scalar> allUses() {
        return Stream.concat(rowUses.stream(), results.stream()).toList();
    }

    private void finish() {
        StandIns standIns = new StandIns(splitter, block, joins.pieces);
        Piece whole = joins.pieces.size() == 1 && joins.remaining.isEmpty() && residual.isEmpty()
                ? joins.pieces.get(0)
                : null;
        List<Scalar> replaced = List.of();
        boolean summarized = false;
        for (Piece piece : joins.pieces.stream()
                .sorted(Comparator.comparingDouble((Piece each) -> -Estimates.rows(each)))
                .toList()) {
            Summary summary = summarized ? null : summarize(piece, piece == whole);
            if (summary != null) {
                summarized = true;
                replaced = summary.replaced();
                apply(summary, piece, standIns);
            } else {
                standIns.take(piece, piece.usedBy(allUses()));
            }
        }
        if (!summarized
                && block.grouping() == null
                && !block.distinct()
                && results.stream().allMatch(Trees::isPerRow)) {
            joins.pieces.forEach(whole != null ? this::page : this::pageDriving);
        }
        if ((whole == null || block.grouping() != null)
                && block.ordering().isPaged()
                && joins.pieces.stream().noneMatch(piece -> piece.ordering.isPaged())
                && !joins.pieces.isEmpty()) {
            splitter.note(block.ordering().pagingSpan(), "is applied at home, after work that the home must do first");
        }
        if (block.grouping() == null && !joins.pieces.isEmpty()) {
            unsteady()
                    .filter(odd -> odd.volatility() == Volatility.UNKNOWN)
                    .ifPresent(odd ->
                            splitter.note("Rows are neither grouped nor limited on the server: " + odd.reason() + "."));
        }
        joins.pieces.forEach(piece -> lock(piece, piece == whole));
        standIns.write(joins.applied, residual);

        descend(replaced);
    }

    /** More rows may be locked than the home will keep, which is safe unless the very point is which rows get locked. */
    private void lock(Piece piece, boolean whole) {
        Rows.Lock lock = block.ordering().lock();
        if (lock == null || Collections.disjoint(lock.relations(), piece.relations())) {
            piece.ordering = piece.ordering.locked(null);
            return;
        }
        boolean paged = block.ordering().isPaged();
        if (!lock.forWrite()
                && (paged || lock.patience() == Query.Wait.SKIP_LOCKED)
                && !(whole && piece.ordering.isPaged() == paged)) {
            throw Refusal.unsupported(
                    "SKIP LOCKED, and LIMIT with a locking clause, need the whole query on the server of "
                            + piece.relations().get(0)
                            + ". Lock its rows in a query of their own; EXPLAIN without the locking clause shows what stays at home.");
        }
        // Rows are written back in the order in which they were fetched, which matters when keys shift.
        Rows.Ordering sorted = new Rows.Ordering(block.ordering().keys(), null, null, null, null);
        if (lock.forWrite()
                && !piece.ordering.isPaged()
                && splitter.obstacle(piece.target, piece.query(List.of(), null, sorted)) == null) {
            piece.ordering = sorted;
        }
        piece.ordering = piece.ordering.locked(lock);
        String obstacle = splitter.obstacle(piece.target, piece.query());
        if (obstacle != null) {
            throw Refusal.unsupported("Rows of " + piece.relations().get(0) + " cannot be locked: " + obstacle + ".");
        }
    }

    private @Nullable Summary summarize(Piece piece, boolean whole) {
        Rows.Grouping grouping = block.grouping();
        if (!splitter.mayReshape()
                || block.ordering().lock() != null
                || (grouping == null && !block.distinct() && demand == Demand.EVERY_ROW)) {
            return null;
        }
        if (!allowsSummary()) {
            unsteady()
                    .filter(odd -> grouping != null)
                    .ifPresent(odd -> splitter.note(
                            "The rows of " + piece.relations().get(0) + " are grouped at home: " + odd.reason() + "."));
            return null;
        }
        String obstacle = null;
        for (boolean exact : whole && (grouping != null || block.distinct()) ? List.of(true, false) : List.of(false)) {
            try {
                NotPushable.unless(
                        exact
                                || !home.has(HomeDialect.Trait.MISCOUNTS_OUTER_JOINS)
                                || block.joins().stream()
                                        .allMatch(join -> join.type() == From.JoinType.INNER
                                                || piece.relations().containsAll(join.relations())),
                        "the home has an outer join to make first");
                Summary summary = exact
                        ? Summary.exact(
                                piece,
                                grouping != null
                                        ? grouping.keys()
                                        : block.fields().stream()
                                                .map(Rows.Field::value)
                                                .toList(),
                                results)
                        : Summary.partial(
                                piece,
                                results,
                                rowUses,
                                isOptional(piece),
                                aggregate -> isComputable(aggregate, piece));
                NotPushable.unless(
                        summary.replaced().stream()
                                .allMatch(node -> binding.spanOf(node).isPresent()),
                        "a key is not written out");
                NotPushable.unless(!hasStar() || summary.replaced().isEmpty(), "a star would show the partial results");
                if (Estimates.isUniqueBy(piece, summary.keys()) && !(exact && grouping != null)) {
                    return null;
                }
                if (!summary.outputs(home).isEmpty()) {
                    new QueryWriter(piece.target)
                            .fragment(piece.query(
                                    summary.outputs(home),
                                    new Rows.Grouping(summary.keys(), summary.nonEmptyGroups()),
                                    Rows.Ordering.NONE));
                } else {
                    piece.target.require(RemoteDialect.Ability.QUERIES, "limits");
                }
                return summary;
            } catch (NotPushable e) {
                obstacle = obstacle == null ? e.reason() : obstacle;
            }
        }
        if (grouping != null) {
            splitter.note("The rows of " + piece.relations().get(0) + " are grouped at home: " + obstacle + ".");
        }
        return null;
    }

    /** Fewer rows must not change what the rest of the block computes. */
    private boolean allowsSummary() {
        return unsteady().isEmpty()
                && rowUses.stream().allMatch(Trees::isStable)
                && (block.grouping() != null || results.stream().allMatch(Trees::isPerRow));
    }

    private Optional<Scalar.HomeOnly> unsteady() {
        return results.stream()
                .flatMap(result -> Trees.nodes(result).stream())
                .flatMap(node -> node instanceof Scalar.HomeOnly odd && odd.volatility() != Volatility.STABLE
                        ? Stream.of(odd)
                        : Stream.empty())
                .findFirst();
    }

    private boolean isComputable(Aggregate aggregate, Piece piece) {
        return splitter.obstacle(
                        piece.target,
                        piece.query(
                                Summary.partials(aggregate, home),
                                new Rows.Grouping(List.of(), List.of()),
                                Rows.Ordering.NONE))
                == null;
    }

    private boolean isOptional(Piece piece) {
        return piece.input != block.from()
                && requireNonNull(block.from()).optionalRelations().containsAll(piece.relations());
    }

    private boolean hasStar() {
        return requireNonNull(block.syntax()).items().stream()
                .anyMatch(item -> item.expression() instanceof Expression.Star);
    }

    private void apply(Summary summary, Piece piece, StandIns standIns) {
        standIns.take(piece, summary, isOptional(piece));
        if (piece.outputs.isEmpty()) {
            piece.ordering = new Rows.Ordering(List.of(), new Scalar.Constant(1L, SqlType.INTEGER), null, null, null);
            // Keys from elsewhere would only narrow a filter that one row already passes.
            piece.links.clear();
            return;
        }
        piece.grouping = new Rows.Grouping(summary.keys(), summary.nonEmptyGroups());
        // The home's own aggregate over no rows would bring back a single group that the server had removed.
        if (!summary.exact() || summary.keys().isEmpty()) {
            return;
        }
        List<Condition> having =
                block.grouping() == null ? List.of() : block.grouping().having();
        List<Condition> sent = having.stream()
                .filter(condition -> splitter.obstacle(
                                piece.target,
                                piece.query(
                                        List.of(),
                                        new Rows.Grouping(summary.keys(), List.of(condition)),
                                        Rows.Ordering.NONE))
                        == null)
                .toList();
        piece.grouping = new Rows.Grouping(summary.keys(), sent);
        if (sent.size() == having.size()
                && Trees.find(results, Scalar.Window.class).isEmpty()
                && !(block.distinct() && block.grouping() != null)) {
            page(piece);
        }
    }

    private void page(Piece piece) {
        Rows.Ordering ordering = block.ordering();
        if (!ordering.isPaged() || !splitter.mayPush()) {
            return;
        }
        String obstacle =
                splitter.obstacle(piece.target, piece.query(piece.outputs.keySet(), piece.grouping, ordering));
        if (obstacle != null) {
            splitter.note(ordering.pagingSpan(), "is applied at home: " + obstacle);
            return;
        }
        piece.ordering = ordering;
        if (ordering.offset() != null) {
            splitter.text().replace(requireNonNull(ordering.pagingSpan()), home.unlimited());
        }
    }

    /** Outer joins only add to a row, so the first rows of the result come from the first rows of the side that they keep. */
    private void pageDriving(Piece piece) {
        Rows.Ordering ordering = block.ordering();
        Scalar limit = ordering.limit();
        Set<Relation> optional = requireNonNull(block.from()).optionalRelations();
        boolean drives =
                block.relations().stream().allMatch(relation -> piece.has(relation) || optional.contains(relation))
                        && !optional.containsAll(piece.relations())
                        && block.joins().stream()
                                .allMatch(join -> join.type() == From.JoinType.LEFT
                                        || (join.type() == From.JoinType.INNER
                                                && joins.applied.containsAll(join.on())
                                                && piece.relations().containsAll(join.relations())))
                        && block.where().stream()
                                .allMatch(condition -> joins.applied.contains(condition)
                                        && piece.relations().containsAll(Trees.freeRelations(condition.test())));
        if (drives && limit != null && ordering.lock() == null && splitter.mayPush() && piece.links.isEmpty()) {
            Scalar rows = ordering.offset() == null
                    ? limit
                    : new Scalar.Call(Op.ADD, List.of(limit, ordering.offset()), SqlType.BIGINT);
            Rows.Ordering first = new Rows.Ordering(ordering.keys(), rows, null, null, null);
            piece.ordering = splitter.obstacle(piece.target, piece.query(piece.outputs.keySet(), null, first)) == null
                    ? first
                    : piece.ordering;
        }
    }

    /** Splits the queries that the home still runs for this block. */
    private void descend(List<Scalar> replaced) {
        joins.remaining.forEach((relation, restrictions) -> {
            if (relation.origin() instanceof Relation.Derived derived) {
                List<Scalar> inherited = derived.shared() && !binding.hasOneReader(derived.rows())
                        ? List.of()
                        : restrictions.stream()
                                .map(Restriction::test)
                                .filter(test -> Trees.isSimpleTest(test)
                                        && Trees.freeRelations(test).contains(relation))
                                .map(test -> Trees.substitute(
                                        test,
                                        leaf -> leaf instanceof ColumnRef column && column.relation() == relation
                                                ? new Scalar.ResultRef(column.index(), column.type())
                                                : leaf))
                                .toList();
                splitter.split(derived.rows(), inherited, Demand.EVERY_ROW);
                if (home.has(HomeDialect.Trait.MERGES_UNSAFELY)
                        && requireNonNull(block.from()).optionalRelations().contains(relation)
                        && Trees.isUnsafeToMerge(derived.rows())
                        && !Estimates.tables(derived.rows()).isEmpty()) {
                    splitter.text()
                            .preventMerging(
                                    requireNonNull(derived.rows().ordering().pagingSpan()));
                }
            }
        });
        for (Condition condition : residual) {
            if (condition.test() instanceof Scalar.Subquery in
                    && in.parts().size() == 1
                    && !in.parts().get(0).isValue()) {
                Scalar wanted = Scalar.Call.test(
                        Op.EQUAL,
                        new Scalar.ResultRef(
                                0, in.rows().fields().get(0).value().type()),
                        in.parts().get(0));
                splitter.split(in.rows(), List.of(wanted), Demand.DISTINCT_ROWS);
            }
        }
        Set<Scalar> gone = Collections.newSetFromMap(new IdentityHashMap<>());
        gone.addAll(replaced);
        allUses()
                .forEach(use -> Trees.walk(use, node -> {
                    if (node instanceof Scalar.Subquery subquery && !gone.contains(node)) {
                        if (home.has(HomeDialect.Trait.LOSES_FILTERS_UNDER_IN)
                                && subquery.form() == Scalar.Subquery.Form.IN
                                && residual.stream().noneMatch(condition -> condition.test() == node)) {
                            splitter.protect(subquery.rows());
                        }
                        splitter.split(
                                subquery.rows(),
                                List.of(),
                                switch (subquery.form()) {
                                    case SCALAR -> Demand.EVERY_ROW;
                                    case IN -> Demand.DISTINCT_ROWS;
                                    case EXISTS -> Demand.ANY_ROW;
                                });
                    }
                    return !gone.contains(node);
                }));
    }
}
