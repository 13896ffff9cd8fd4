package org.fedjdbc.rewrite.split;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Input;
import org.fedjdbc.rewrite.logical.Joined;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.remote.Filters;
import org.fedjdbc.rewrite.remote.Target;
import org.fedjdbc.rewrite.syntax.From.JoinType;

/** Divides a block's FROM clause into the pieces that single servers can join, and finds the conditions that reach each. */
final class JoinSplitter {
    /**
     * Inputs that are joined by inner joins, and so may be joined in any order.
     *
     * @param optionals the outer joins that add to them
     */
    private record Region(List<Input> members, List<Joined> optionals, List<Restriction> restrictions) {}

    private final Splitter splitter;
    private final boolean merging;

    final List<Piece> pieces = new ArrayList<>();

    /** The conditions that the servers apply exactly. */
    final Set<Condition> applied = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The relations that stay at home, with what restricts them. */
    final Map<Relation, List<Restriction>> remaining = new LinkedHashMap<>();

    JoinSplitter(Splitter splitter, boolean merging) {
        this.splitter = splitter;
        this.merging = merging;
    }

    void split(Input from, List<Condition> where, List<Restriction> inherited, boolean byName) {
        List<Restriction> restrictions = new ArrayList<>(Restriction.of(where));
        restrictions.addAll(inherited);
        Piece whole = merging && from instanceof Joined ? pieceOf(from).orElse(null) : null;
        if (whole != null && isConnected(from, where, whole.target)) {
            from.joins().forEach(join -> applied.addAll(join.on()));
            restrict(whole, restrictions);
        } else {
            split(from, restrictions, merging && !byName);
        }
    }

    /** A join whose condition stays at home would send every pair of rows. */
    private static boolean isConnected(Input from, List<Condition> where, Target target) {
        return from.joins().stream()
                        .allMatch(join -> join.on().stream()
                                .anyMatch(condition ->
                                        Trees.equated(condition.test()).isPresent()))
                || where.stream()
                        .allMatch(condition ->
                                Filters.of(condition.test(), from, target).isExact());
    }

    private void split(Input from, List<Restriction> above, boolean merge) {
        Region region = new Region(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(above));
        collect(from, region);
        List<Piece> own = new ArrayList<>();
        List<Input> others = new ArrayList<>();
        for (Input member : region.members()) {
            Optional<Piece> piece = member instanceof Joined && !merge ? Optional.empty() : pieceOf(member);
            piece.ifPresentOrElse(own::add, () -> others.add(member));
            piece.ifPresent(full -> member.joins().forEach(join -> applied.addAll(join.on())));
        }
        List<Restriction> restrictions = new ArrayList<>(region.restrictions());
        restrictions.addAll(Restriction.carriedOver(restrictions, restrictions));
        for (boolean grown = merge; grown; ) {
            grown = joinTwo(own, region.restrictions()) || absorbOne(own, region.optionals());
        }
        own.forEach(piece -> restrict(piece, restrictions));
        List<Relation> peers = others.stream()
                .filter(Relation.class::isInstance)
                .map(Relation.class::cast)
                .toList();
        for (Input other : others) {
            if (other instanceof Joined full) {
                split(full.left(), Restriction.belowOuterJoin(restrictions, full.left()), merge);
                split(full.right(), Restriction.belowOuterJoin(restrictions, full.right()), merge);
            } else {
                remaining.put((Relation) other, restrictions);
                splitter.keys().noteHomeRelation((Relation) other, peers, restrictions);
            }
        }
        for (Joined join : region.optionals()) {
            Input optional = join.type() == JoinType.LEFT ? join.right() : join.left();
            List<Restriction> below = new ArrayList<>(Restriction.of(join.on()));
            below.addAll(Restriction.carriedOver(
                    below,
                    restrictions.stream()
                            .filter(known ->
                                    Collections.disjoint(Trees.freeRelations(known.test()), optional.relations()))
                            .toList()));
            below.addAll(Restriction.belowOuterJoin(restrictions, optional));
            split(optional, below, merge);
        }
    }

    private static void collect(Input input, Region region) {
        if (!(input instanceof Joined join) || join.type() == JoinType.FULL) {
            region.members().add(input);
        } else if (join.type() == JoinType.INNER) {
            collect(join.left(), region);
            collect(join.right(), region);
            region.restrictions().addAll(Restriction.of(join.on()));
        } else {
            collect(join.type() == JoinType.LEFT ? join.left() : join.right(), region);
            region.optionals().add(join);
        }
    }

    private Optional<Piece> pieceOf(Input input) {
        boolean table = input instanceof Relation relation && relation.origin() instanceof Relation.Foreign;
        return table || splitter.mayReshape()
                ? splitter.soleServer(input)
                        .map(target -> new Piece(target, input))
                        .filter(piece -> table || (isMergeable(input) && isFetchable(input, piece.target)))
                : Optional.empty();
    }

    /** Which of a subquery's columns the home will need is not known yet. */
    private boolean isFetchable(Input input, Target target) {
        List<Scalar> computed = input.relations().stream()
                .filter(relation -> relation.origin() instanceof Relation.Derived)
                .flatMap(relation ->
                        IntStream.range(0, relation.attributes().size()).<Scalar>mapToObj(relation::column))
                .toList();
        return splitter.obstacle(target, Rows.Block.of(computed, input, List.of(), null, Rows.Ordering.NONE)) == null;
    }

    private boolean isMergeable(Input input) {
        return input.relations().stream().noneMatch(splitter.binding()::isPinned);
    }

    private boolean joinTwo(List<Piece> own, List<Restriction> restrictions) {
        for (Restriction restriction : restrictions) {
            List<Scalar.ColumnRef> pair =
                    restriction.droppable() ? Trees.equated(restriction.test()).orElse(List.of()) : List.of();
            List<Piece> two = own.stream()
                    .filter(piece -> pair.stream().anyMatch(column -> piece.has(column.relation())))
                    .toList();
            if (two.size() == 2
                    && grow(two.get(0), JoinType.INNER, two.get(1).input, List.of(restriction.condition()))) {
                two.get(0).absorbed.add(two.get(1).anchor);
                two.get(0).absorbed.addAll(two.get(1).absorbed);
                own.remove(two.get(1));
                return true;
            }
        }
        return false;
    }

    private boolean absorbOne(List<Piece> own, List<Joined> optionals) {
        for (Joined join : optionals) {
            for (Piece piece : join.type() == JoinType.LEFT ? own : List.<Piece>of()) {
                boolean keyed = join.on().stream()
                        .flatMap(condition -> Trees.equated(condition.test()).stream())
                        .anyMatch(pair -> piece.has(pair.get(0).relation())
                                != piece.has(pair.get(1).relation()));
                if (keyed && grow(piece, JoinType.LEFT, join.right(), join.on())) {
                    join.right().joins().forEach(inner -> applied.addAll(inner.on()));
                    piece.absorbed.add(join.right());
                    optionals.remove(join);
                    return true;
                }
            }
        }
        return false;
    }

    private boolean grow(Piece piece, JoinType type, Input more, List<Condition> on) {
        Joined joined = new Joined(type, piece.input, more, on, null);
        boolean grows =
                isMergeable(joined) && splitter.soleServer(joined).isPresent() && isFetchable(joined, piece.target);
        if (grows) {
            piece.input = joined;
            applied.addAll(on);
        }
        return grows;
    }

    private void restrict(Piece piece, List<Restriction> restrictions) {
        pieces.add(piece);
        for (Restriction restriction : splitter.mayPush() ? restrictions : List.<Restriction>of()) {
            Set<Relation> used = Trees.freeRelations(restriction.test());
            if (applied.contains(restriction.condition())
                    || (!used.isEmpty() && Collections.disjoint(used, piece.relations()))) {
                continue;
            }
            Filters.Filter filter = Filters.of(restriction.test(), piece.input, piece.target);
            Scalar sent = filter.sent();
            if (sent != null && splitter.obstacle(piece.target, withFilter(piece, sent)) == null) {
                piece.filters.add(sent);
                if (filter.isExact() && restriction.droppable()) {
                    applied.add(restriction.condition());
                }
            }
            if (!filter.isExact() && !link(piece, restriction.test()) && !used.isEmpty()) {
                splitter.note(
                        restriction.condition().span(),
                        (sent == null ? "is checked only at home: " : "is checked again at home: ")
                                + filter.obstacle());
            }
        }
    }

    /** Each filter fits the server on its own, but a server that takes few values may not take them all. */
    private static Rows withFilter(Piece piece, Scalar filter) {
        List<Scalar> filters = piece.target.dialect().can(RemoteDialect.Ability.QUERIES)
                ? List.of()
                : Stream.concat(piece.filters.stream(), Stream.of(filter)).toList();
        return Rows.Block.of(
                List.of(), piece.input, filters.stream().map(Condition::implied).toList(), null, Rows.Ordering.NONE);
    }

    private static boolean link(Piece piece, Scalar test) {
        if (test instanceof Scalar.Subquery exists && exists.form() == Scalar.Subquery.Form.EXISTS) {
            // With an aggregate, the subquery has a row even when nothing matches.
            return exists.rows() instanceof Rows.Block block
                    && block.grouping() == null
                    && block.unusual().isEmpty()
                    && block.results().stream().allMatch(Trees::isPerRow)
                    && block.where().stream()
                            .map(Condition::test)
                            .filter(inner -> inner instanceof Scalar.Call)
                            .anyMatch(inner -> link(piece, inner));
        }
        List<Scalar> sides = List.of();
        if (test instanceof Scalar.Call call && call.op() == Op.EQUAL) {
            sides = call.parts();
        } else if (test instanceof Scalar.Subquery in && in.parts().size() == 1) {
            sides = List.of(in.parts().get(0), in.rows().fields().get(0).value());
        }
        for (int i = 0; i < sides.size(); i++) {
            Scalar other = sides.get(1 - i);
            if (sides.get(i) instanceof Scalar.ColumnRef column
                    && piece.has(column.relation())
                    && !other.isValue()
                    && piece.usedBy(List.of(other)).isEmpty()) {
                piece.links.add(new Piece.Link(column, other));
                piece.joined.add(column);
                return true;
            }
        }
        return false;
    }
}
