package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Collation.Use;
import org.fedjdbc.rewrite.type.Kind;

/** Writes grouping, aggregates and window functions for a server. */
final class GroupWriter {
    private final Target target;
    private final Names names;
    private final ScalarWriter scalars;
    private final OrderWriter order;
    private final RemoteDialect dialect;

    GroupWriter(Target target, Names names, ScalarWriter scalars, OrderWriter order) {
        this.target = target;
        this.names = names;
        this.scalars = scalars;
        this.order = order;
        this.dialect = target.dialect();
    }

    /** Everything from FROM to HAVING. */
    Sql grouped(Project block, Sql source, Function<List<Condition>, List<Sql>> conditions) {
        List<Scalar> keys = block.groupKeys().stream().distinct().toList();
        NotPushable.unless(
                !keys.isEmpty()
                        || dialect.can(Ability.SUBQUERY_BESIDE_TOTAL)
                        || block.fields().stream().noneMatch(field -> hasUnaggregatedSubquery(field.value())),
                "the server allows no subquery beside an aggregate of all rows");
        List<Aggregate> aggregates =
                Trees.find(block.results(), Aggregate.class).stream().distinct().toList();
        NotPushable.unless(
                !keys.isEmpty()
                        || block.having().isEmpty()
                        || dialect.can(Ability.FILTERED_EXTREMES)
                        || aggregates.stream()
                                .noneMatch(
                                        aggregate -> aggregate.function().name().matches("MIN|MAX")),
                "the server may skip HAVING on a minimum or maximum of no rows");
        List<Sql> keySql = new ArrayList<>(
                keys.stream().map(key -> scalars.sorted(key, Use.EQUALITY)).toList());
        List<Sql> arguments =
                new ArrayList<>(aggregates.stream().map(this::argument).toList());
        Sql input = source;
        // Servers do not see that two expressions with bound values are one, and MySQL's HAVING sees only bare keys.
        if (IntStream.range(0, keys.size())
                .anyMatch(i -> !(keys.get(i) instanceof ColumnRef column)
                        || !scalars.reference(column)
                                .toString()
                                .equals(keySql.get(i).toString()))) {
            NotPushable.unless(
                    block.scalars().stream()
                            .allMatch(scalar -> block.relations().containsAll(Trees.freeRelations(scalar))),
                    "the server cannot group a correlated subquery in this way");
            String alias = names.fresh();
            List<Sql> inner = new ArrayList<>();
            UnaryOperator<Sql> hoist = sql -> {
                inner.add(sql.then(" AS g" + (inner.size() + 1)));
                return Sql.text(alias + ".g" + inner.size());
            };
            keySql.replaceAll(hoist);
            for (int i = 0; i < aggregates.size(); i++) {
                arguments.set(
                        i, aggregates.get(i).parts().isEmpty() ? arguments.get(i) : hoist.apply(arguments.get(i)));
            }
            input = Sql.format(" FROM (SELECT {0}{1}) " + alias, Sql.join(", ", inner), source);
        }
        Map<Scalar, Sql> results = new HashMap<>();
        IntStream.range(0, keys.size()).forEach(i -> results.put(keys.get(i), keySql.get(i)));
        IntStream.range(0, aggregates.size())
                .forEach(i -> results.put(aggregates.get(i), aggregate(aggregates.get(i), arguments.get(i))));
        names.group(block.relations(), results);
        return new Sql.Builder()
                .add(input)
                .clause(" GROUP BY ", ", ", keySql)
                .clause(" HAVING ", " AND ", conditions.apply(block.having()))
                .build();
    }

    private static boolean hasUnaggregatedSubquery(Scalar scalar) {
        return scalar instanceof Scalar.Subquery
                || (!(scalar instanceof Aggregate)
                        && scalar.parts().stream().anyMatch(GroupWriter::hasUnaggregatedSubquery));
    }

    private Sql argument(Aggregate aggregate) {
        NotPushable.unless(
                aggregate.function() != Aggregate.Function.AVG, "avg is finished at home, from a sum and a count");
        String name = aggregate.function().name().toLowerCase(Locale.ROOT).replaceFirst("_.*", "");
        target.permit(
                name,
                aggregate.parts().stream()
                        .map(part -> name.equals("count") ? "any" : part.type().standardName())
                        .toList());
        if (aggregate.parts().isEmpty()) {
            return Sql.text("*");
        }
        dialect.admit(aggregate, scalars);
        Scalar argument = aggregate.parts().get(0);
        if (name.equals("min") || name.equals("max")) {
            return scalars.collated(argument, Use.ORDER);
        }
        Sql written = aggregate.distinct()
                ? scalars.sorted(argument, Use.EQUALITY)
                : name.equals("count") ? scalars.counted(argument) : summed(argument);
        return aggregate.function().name().endsWith("SUM") ? dialect.summand(written, argument.type()) : written;
    }

    /** The server's column may be a real, whose sum would be rounded. */
    private Sql summed(Scalar argument) {
        NotPushable.unless(
                target.actual(argument)
                        .filter(column -> column.type().is(Kind.REAL))
                        .isEmpty(),
                "the server would sum it in single precision");
        return scalars.write(argument);
    }

    private static Sql aggregate(Aggregate aggregate, Sql argument) {
        return Sql.format(
                aggregate.function().spelled() + (aggregate.distinct() ? "(DISTINCT {0})" : "({0})"), argument);
    }

    Sql window(Scalar.Window window) {
        target.require(Ability.WINDOWS, "window functions");
        String name = window.function();
        target.permit(
                name,
                window.arguments().stream()
                        .map(argument ->
                                name.equals("count") ? "any" : argument.type().standardName())
                        .toList());
        NotPushable.unless(!window.frame().matches("range.*\\d.*"), "servers differ on RANGE with an offset");
        List<Sql> arguments = window.arguments().stream()
                .map(argument -> name.matches("min|max")
                        ? scalars.collated(argument, Use.ORDER)
                        : name.equals("sum") ? dialect.summand(summed(argument), argument.type()) : summed(argument))
                .toList();
        Sql over = new Sql.Builder()
                .clause(
                        "PARTITION BY ",
                        ", ",
                        window.partitionBy().stream()
                                .map(key -> scalars.sorted(OrderWriter.variable(key), Use.EQUALITY))
                                .toList())
                .clause(" ORDER BY ", ", ", order.sortKeys(window.orderBy()))
                .add(window.frame().isEmpty() ? "" : " " + window.frame().toUpperCase(Locale.ROOT))
                .build();
        return Sql.format(
                name.toUpperCase(Locale.ROOT) + "({0}) OVER ({1})",
                arguments.isEmpty() && name.equals("count") ? Sql.text("*") : Sql.join(", ", arguments),
                over);
    }
}
