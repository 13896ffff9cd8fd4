package org.fedjdbc.rewrite.bind;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Distinct;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Span;
import org.jspecify.annotations.Nullable;

/**
 * In some clauses, MySQL's IS NULL finds the zero dates of a column that takes no NULL. A stand-in's columns all take
 * NULL, so the home must be told to look for them.
 */
final class ZeroDateTests {
    private static final Pattern OPERATOR = Pattern.compile("(?i)is\\s+(not\\s+)?null$");
    private static final Pattern FUNCTION = Pattern.compile("(?i)isnull");

    private final Binding binding;
    private final boolean pass;
    private final boolean widely;
    private final @Nullable FromNode from;

    ZeroDateTests(Binding binding, @Nullable FromNode from) {
        this.binding = binding;
        this.pass = binding.home().has(Trait.ZERO_DATES_PASS_FOR_NULL);
        this.widely = binding.home().has(Trait.ZERO_DATES_PASS_WIDELY);
        this.from = from;
    }

    List<Condition> inWhere(List<Condition> conditions) {
        if (pass) {
            conditions.forEach(condition -> reword(condition.test()));
        }
        return conditions;
    }

    /** For HAVING, and the ON of an inner join. */
    List<Condition> inOtherFilter(List<Condition> conditions) {
        return widely ? inWhere(conditions) : elsewhere(conditions);
    }

    /** Where a zero date is not NULL, the test stays at home. It might otherwise end up in a server's WHERE. */
    List<Condition> elsewhere(List<Condition> conditions) {
        return conditions.stream()
                .map(condition -> pass && Trees.nodes(condition.test()).stream().anyMatch(this::isTest)
                        ? new Condition(
                                new Scalar.HomeOnly(
                                        "on the server, a zero date would pass for NULL",
                                        Volatility.STABLE,
                                        List.of(condition.test())),
                                condition.span())
                        : condition)
                .toList();
    }

    /** A later filter on its optional side may turn an outer join into an inner one, whose ON then finds zero dates after all. */
    void checkOuterJoins(Project block) {
        for (Join join : widely ? block.joins() : List.<Join>of()) {
            if (!join.isInner()
                    && Condition.tests(join.on()).stream()
                            .flatMap(test -> Trees.nodes(test).stream())
                            .anyMatch(this::isTest)
                    && isFilteredLater(join, block)) {
                throw Refusal.unsupported(
                        "IS NULL on a foreign table's NOT NULL date cannot stand in the ON of an outer join whose rows are filtered again. Compare the date with '0000-00-00', or write an inner join.");
            }
        }
    }

    private static boolean isFilteredLater(Join outer, Project block) {
        Stream<Condition> enclosing = block.joins().stream()
                .filter(join -> join.relations().size() > outer.relations().size()
                        && join.relations().containsAll(outer.relations()))
                .flatMap(join -> join.on().stream());
        return Stream.concat(enclosing, block.where().stream())
                .anyMatch(condition -> !Collections.disjoint(
                        Trees.freeRelations(condition.test()), outer.optional().relations()));
    }

    private void reword(Scalar filter) {
        if (!(filter instanceof Scalar.Call call)) {
            return;
        }
        if (call.op() == Op.AND || (call.op() == Op.OR && widely)) {
            call.parts().forEach(this::reword);
        } else if (isTest(call)) {
            binding.spanOf(call).ifPresent(this::reword);
        } else if (call.op() == Op.NOT
                && call.part(0) instanceof Scalar.Call inner
                && inner.op() == Op.NOT
                && isTest(inner.part(0))) {
            binding.spanOf(inner.part(0)).or(() -> binding.spanOf(inner)).ifPresent(this::reword);
        }
    }

    private void reword(Span test) {
        Matcher operator = OPERATOR.matcher(binding.source().text()).region(test.start(), test.end());
        Matcher function = FUNCTION.matcher(binding.source().text()).region(test.start(), test.end());
        if (operator.find()) {
            binding.rewordings()
                    .put(
                            new Span(operator.start(), operator.end()),
                            operator.group(1) == null ? "= 0 IS NOT FALSE" : "= 0 IS FALSE");
        } else if (function.lookingAt()) {
            binding.rewordings().put(new Span(function.start(), function.end()), "");
            binding.rewordings().put(new Span(test.end() - 1, test.end()), " = 0 IS NOT FALSE)");
        }
    }

    private boolean isTest(Scalar node) {
        return node instanceof Scalar.Call call && call.op() == Op.IS_NULL && isRequiredDate(call.part(0), from);
    }

    private boolean isRequiredDate(Scalar value, @Nullable FromNode input) {
        if (!(value instanceof Scalar.ColumnRef column) || !column.kind().isCalendar()) {
            return false;
        }
        if (column.relation().origin() instanceof Relation.Derived derived
                && derived.query() instanceof Project block) {
            Set<Relation> optional = input == null ? Set.of() : input.optionalRelations();
            // Under an outer join, MariaDB finds them only in a subquery that it merges, and MySQL only in another.
            boolean merged = !block.has(Aggregation.class) && !block.has(Distinct.class) && !block.isPaged();
            return (merged == widely || !optional.contains(column.relation()))
                    && isRequiredDate(block.fields().get(column.index()).value(), block.from());
        }
        return column.relation().origin() instanceof Relation.Foreign foreign
                && foreign.table().fields().get(column.index()).declaration().notNull();
    }
}
