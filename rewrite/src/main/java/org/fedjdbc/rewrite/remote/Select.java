package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Distinct;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Sort;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** A query in the shape that servers take at one place in a statement. It is reshaped before it is decided on or printed. */
record Select(QueryNode rows, Purpose purpose) {
    /** What becomes of the selected values. */
    enum Purpose {
        PLAIN,
        FETCHED,
        STORED,
        DISTINCT,
        COMPARED
    }

    static Select fetched(Project rows) {
        return new Select(rows.has(Distinct.class) ? selectFrom(rows) : rows, Purpose.FETCHED);
    }

    /** The source of an INSERT. */
    static Select stored(QueryNode rows, RemoteDialect dialect) {
        if (rows instanceof Project block && !block.has(Distinct.class)) {
            return new Select(block, Purpose.STORED);
        }
        return dialect.can(Ability.MIXED_TYPES) ? of(rows, false) : new Select(selectFrom(rows), Purpose.STORED);
    }

    static Select of(Scalar.Subquery subquery) {
        QueryNode rows = subquery.query();
        if (subquery.form() == Scalar.Subquery.Form.EXISTS
                && rows instanceof Project block
                && !block.has(Aggregation.class)
                && !block.isOrdered()
                && block.values().stream().allMatch(Trees::isPerRow)) {
            return new Select(block.without(Distinct.class).selecting(List.of()), Purpose.PLAIN);
        }
        boolean compared = subquery.form() == Scalar.Subquery.Form.IN;
        // MySQL allows no LIMIT in the list of an IN.
        if ((compared && rows.isPaged()) || !(rows instanceof Project block)) {
            return of(Project.around(rows, null), compared);
        }
        // Without a limit its order means nothing, and Oracle refuses it.
        return of(block.isPaged() || block.has(Lock.class) ? block : block.unordered(), compared);
    }

    static Select of(QueryNode rows, boolean compared) {
        Purpose purpose = compared ? Purpose.COMPARED : Purpose.PLAIN;
        if (rows instanceof Project block && block.has(Distinct.class)) {
            return block.isOrdered() ? new Select(selectFrom(block), purpose) : new Select(block, Purpose.DISTINCT);
        }
        return new Select(rows, purpose);
    }

    static List<Select> operands(SetOperation set, RemoteDialect dialect) {
        return set.operands().stream()
                .map(operand -> operand instanceof Project select && !select.isOrdered()
                        ? select
                        : Project.around(operand, null))
                .map(block -> block.selecting(IntStream.range(0, block.fields().size())
                        .mapToObj(i -> typedAs(
                                block.fields().get(i).value(),
                                set.fields().get(i).value().type(),
                                dialect))
                        .toList()))
                .map(block -> of(block, !set.concatenates()))
                .toList();
    }

    private static Scalar typedAs(Scalar value, SqlType type, RemoteDialect dialect) {
        if (value.kind() == Kind.NULL) {
            return new Scalar.Constant(null, type);
        }
        boolean mixed = type.kind().isCalendar() || (type.kind().isText() && value.kind() != type.kind());
        return mixed && !dialect.can(Ability.MIXED_TYPES) ? new Call(Op.WIDEN, List.of(value), type) : value;
    }

    /**
     * A plain block that reads {@code rows} and takes over its ordering, which servers restrict after DISTINCT. Rows that
     * are sorted by something that they do not select are left as they are.
     */
    private static Project selectFrom(QueryNode rows) {
        if (!(rows instanceof Project distinct)) {
            return Project.around(rows, null);
        }
        Project all = Project.around(distinct.unordered(), null);
        List<Scalar.SortKey> keys = new ArrayList<>();
        for (Scalar.SortKey key : distinct.sortKeys()) {
            int position = distinct.values().indexOf(key.value());
            if (position < 0) {
                return distinct;
            }
            keys.add(new Scalar.SortKey(all.values().get(position), key.descending(), key.nullsFirst()));
        }
        Project sorted = all.adding(input -> Sort.of(input, keys));
        Project limited = distinct.find(Limit.class)
                .map(limit -> sorted.adding(limit::over))
                .orElse(sorted);
        return distinct.find(Lock.class).map(lock -> limited.adding(lock::over)).orElse(limited);
    }

    /** Whether a subquery in FROM needs a limit that keeps the server from merging it. */
    static boolean needsFence(Relation derived, Scope scope, RemoteDialect dialect) {
        return !dialect.can(Ability.MERGE_ANY_SUBQUERY)
                && scope.optional().contains(derived)
                && Trees.isUnsafeToMerge(((Relation.Derived) derived.origin()).query());
    }
}
