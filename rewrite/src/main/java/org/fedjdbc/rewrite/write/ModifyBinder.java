package org.fedjdbc.rewrite.write;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.QueryBinder;
import org.fedjdbc.rewrite.logical.Modify;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.QueryParser;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Write;

/** Makes {@link Modify} nodes of writes to a foreign table. */
record ModifyBinder(Binding binding, Destination destination) {
    /** @param columns the table's position for each column that is listed, or -1 if it has none such */
    Modify insert(Write.Insert insert, List<Integer> columns, QueryNode source, boolean wantsRows) {
        Relation target = Relation.of(new Relation.Foreign(destination.table(), null, destination.only()));
        List<List<Optional<Expression>>> written = insert.insertion().rows();
        String homeOnly = null;
        if (insert.resolvesConflicts()) {
            homeOnly = "the home resolves the conflicts";
        } else if (columns.contains(-1) || Set.copyOf(columns).size() < columns.size() || insert.rowAlias() != null) {
            homeOnly = "the home must check the columns";
        } else if (written.isEmpty() && (insert.returning() != null || wantsRows)) {
            homeOnly = "the rows must come back";
        } else if (written.isEmpty()
                ? source.openEnded() || source.fields().size() != columns.size()
                : written.stream().anyMatch(row -> row.size() != columns.size())) {
            homeOnly = "the home must check the number of values";
        }
        if (homeOnly != null) {
            return new Modify(Modify.Verb.INSERT, target, List.of(), source, homeOnly);
        }
        List<List<Modify.Assignment>> rows = written.isEmpty()
                ? List.of(IntStream.range(0, columns.size())
                        .mapToObj(i -> new Modify.Assignment(
                                columns.get(i), source.fields().get(i).value()))
                        .toList())
                : values(
                        written,
                        columns,
                        ((Project) source).homeClauses().get(0).parts().iterator());
        return new Modify(Modify.Verb.INSERT, target, rows, source, null);
    }

    /** Each row has every column of the table, in their order. */
    private List<List<Modify.Assignment>> values(
            List<List<Optional<Expression>>> written, List<Integer> columns, Iterator<Scalar> cells) {
        Map<Integer, Modify.Assignment> defaults = new HashMap<>();
        List<List<Modify.Assignment>> rows = new ArrayList<>();
        for (List<Optional<Expression>> row : written) {
            Map<Integer, Modify.Assignment> given = new HashMap<>();
            IntStream.range(0, columns.size())
                    .filter(i -> row.get(i).isPresent())
                    .forEach(i -> given.put(columns.get(i), new Modify.Assignment(columns.get(i), cells.next())));
            rows.add(destination.allColumns().stream()
                    .map(column -> given.containsKey(column)
                            ? requireNonNull(given.get(column))
                            : defaults.computeIfAbsent(column, this::byDefault))
                    .toList());
        }
        return rows;
    }

    /** @param columns the table's position for each of the statement's assignments, or -1 if it has none such */
    Modify change(Write.Change change, Relation target, List<Integer> columns, Project block, boolean wantsRows) {
        Modify.Verb verb = verbOf(change);
        String homeOnly = null;
        if (verb == Modify.Verb.MERGE || change.lenient()) {
            homeOnly = "only the home can run this kind of statement";
        } else if (change.returning() != null || wantsRows) {
            homeOnly = "the rows must come back";
        } else if (columns.contains(-1)
                || Set.copyOf(columns).size() < columns.size()
                || !change.assignments().stream().allMatch(Write.Assignment::whole)) {
            homeOnly = "the home must check the assignments";
        }
        if (homeOnly != null) {
            return new Modify(verb, target, List.of(), block, homeOnly);
        }
        Iterator<Scalar> values = block.values().iterator();
        List<Write.Assignment> written = change.assignments();
        List<Modify.Assignment> assignments = IntStream.range(0, columns.size())
                .mapToObj(i -> written.get(i).value() == null
                        ? byDefault(columns.get(i))
                        : new Modify.Assignment(columns.get(i), values.next()))
                .toList();
        return new Modify(verb, target, List.of(assignments), block, null);
    }

    static Modify.Verb verbOf(Write.Change change) {
        return Modify.Verb.valueOf(change.verb().toUpperCase(Locale.ROOT));
    }

    private Modify.Assignment byDefault(int column) {
        String declared = destination.field(column).declaration().defaultValue();
        return new Modify.Assignment(column, declared == null ? null : constant(declared));
    }

    private Scalar constant(String expression) {
        Source source = new Source("SELECT " + expression, binding.home().grammar());
        return QueryParser.parse(source)
                .map(query -> QueryBinder.bind(
                                query,
                                new Binding(source, binding.home(), binding.facts(), binding.arguments(), Map.of()))
                        .values()
                        .get(0))
                .filter(Scalar.Constant.class::isInstance)
                .orElseGet(() -> new Scalar.HomeOnly("the home computes the default", Volatility.VOLATILE, List.of()));
    }
}
