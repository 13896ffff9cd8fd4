package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.Refusal;

/** Hibernate joins a table to itself on the address of its rows, which a foreign table lacks. Its key does as well. */
record RowAddresses(Binding binding, NameResolver names, Predicates predicates) {
    /** A comparison of keys, if the operation is such as {@code a.ctid = b.ctid} on one foreign table. */
    Optional<Scalar> asKeys(Expression.Operation operation, Scope scope) {
        List<Relation> pair = operation.operator().equals("=")
                ? operation.operands().stream()
                        .flatMap(operand -> addressed(operand, scope).stream())
                        .toList()
                : List.of();
        if (pair.size() != 2 || !pair.get(0).foreignTable().equals(pair.get(1).foreignTable())) {
            return Optional.empty();
        }
        Table table = pair.get(0).foreignTable().orElseThrow();
        List<Integer> key = key(table);
        binding.rewordings()
                .put(
                        operation.span(),
                        key.stream()
                                .map(column -> reference(pair.get(0), column) + " = " + reference(pair.get(1), column))
                                .collect(joining(" AND ", "(", ")")));
        List<Scalar> equal = key.stream()
                .map(column -> binding.pin(predicates.compare(
                        Op.EQUAL, pair.get(0).column(column), pair.get(1).column(column))))
                .toList();
        return Optional.of(equal.size() == 1 ? equal.get(0) : predicates.logic(Op.AND, equal));
    }

    /** The foreign table whose row address this is, unless it has a column of that name. */
    private Optional<Relation> addressed(Expression operand, Scope scope) {
        String address = binding.home().rowAddress().orElse(null);
        return address != null
                        && operand instanceof Expression.Identifier name
                        && name.parts().size() == 2
                        && binding.home().fold(name.parts().get(1)).equals(address)
                ? names.relation(name.parts().get(0), scope)
                        .filter(relation -> relation.foreignTable().isPresent()
                                && NameResolver.matching(relation.fields(), address)
                                        .isEmpty())
                : Optional.empty();
    }

    private String reference(Relation relation, int column) {
        HomeDialect home = binding.home();
        return home.quote(home.stored(requireNonNull(relation.name()))) + "."
                + home.quote(requireNonNull(relation.attributes().get(column).name()));
    }

    private List<Integer> key(Table table) {
        RemoteTable remote = binding.facts().remoteTable(table);
        return remote.uniqueKeys().stream()
                .filter(key -> key.stream()
                        .noneMatch(column -> remote.column(table, column).nullable()))
                .findFirst()
                .orElseThrow(() -> Refusal.unsupported(
                        "Foreign table \"%s\" has no %s, and no primary key on its server to stand in for it. Compare other columns."
                                .formatted(table, binding.home().rowAddress().orElseThrow())));
    }
}
