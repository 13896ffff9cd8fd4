package org.fedjdbc.rewrite.bind;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.syntax.Expression;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can see.
 *
 * @param columns what bare names and a bare star refer to, which USING makes differ from the relations' own
 * @param aliases the select items, where the home lets an expression use them
 */
record Scope(
        @Nullable Scope outer,
        List<Relation> relations,
        List<Field> columns,
        List<Field> aliases,
        Map<String, Expression.Over> windows,
        Map<String, CommonTable> commonTables) {

    static final Scope EMPTY = new Scope(null, List.of(), List.of(), List.of(), Map.of(), Map.of());

    /** @param rows null inside its own recursive definition */
    record CommonTable(@Nullable QueryNode rows, List<Name> columns, boolean recursive) {}

    /** A scope inside this one. */
    Scope nest(List<Relation> inner, List<Field> innerColumns) {
        return new Scope(this, inner, innerColumns, List.of(), Map.of(), commonTables);
    }

    Scope withAliases(List<Field> fields) {
        return new Scope(outer, relations, columns, fields, windows, commonTables);
    }

    Scope withWindows(Map<String, Expression.Over> named) {
        return new Scope(outer, relations, columns, aliases, named, commonTables);
    }

    Scope with(String name, CommonTable table) {
        Map<String, CommonTable> more = new HashMap<>(commonTables);
        more.put(name, table);
        return new Scope(outer, relations, columns, aliases, windows, more);
    }
}
