package org.fedjdbc.rewrite.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * Finds what names refer to. It may assume that the statement is valid, since the home checks it before any plan
 * runs. Where a name could mean several things it keeps them all, at home.
 */
final class NameResolver {
    /** Stands for a column of a relation whose columns are not all known. */
    private static final int UNKNOWN_COLUMN = -1;

    private static final Name CAPITAL = new Name("A", true);

    private final Binding binding;
    private final HomeDialect home;

    NameResolver(Binding binding) {
        this.binding = binding;
        this.home = binding.home();
    }

    Scalar column(Expression.Identifier identifier, Scope scope) {
        Scalar found = find(identifier.parts(), scope, true);
        if (found == null) {
            return uncertain(Volatility.UNKNOWN, List.of());
        }
        return found instanceof ColumnRef column && binding.spanOf(column).isEmpty()
                ? binding.written(new ColumnRef(column.relation(), column.index(), column.type()), identifier.span())
                : found;
    }

    /** What a word in text that is not understood would refer to, if it were a name. */
    Optional<Scalar> guess(Expression.Identifier identifier, Scope scope) {
        return Optional.ofNullable(find(
                        identifier.parts(), scope, identifier.parts().get(0).quoted()))
                .map(binding::pin);
    }

    private @Nullable Scalar find(List<Name> name, Scope scope, boolean certain) {
        Name last = name.get(name.size() - 1);
        if (name.size() == 1) {
            Scalar column = bare(home.fold(last), scope, certain);
            return column != null
                    ? column
                    : relation(last, scope).map(this::asRecord).orElse(null);
        }
        Relation relation = relation(name.get(name.size() - 2), scope).orElse(null);
        if (relation == null) {
            // Perhaps a field of a composite column.
            Scalar composite = find(name.subList(0, name.size() - 1), scope, false);
            return composite == null ? null : uncertain(Volatility.STABLE, List.of(composite));
        }
        List<Scalar> matches = matching(fields(relation), home.fold(last));
        List<Relation> namesakes = name.size() > 2 ? relations(name.get(name.size() - 2), scope) : List.of();
        if (namesakes.size() > 1 || namesakes.stream().anyMatch(other -> !(other.origin() instanceof Relation.Local))) {
            // A foreign table's own schema has been taken out, so this is one that only the home can place.
            return uncertain(
                    Volatility.UNKNOWN,
                    namesakes.stream()
                            .filter(other -> !(other.origin() instanceof Relation.Foreign))
                            .map(this::wholeRow)
                            .toList());
        }
        if (matches.isEmpty()) {
            // PostgreSQL reads t.f as f(t), and MySQL looks further out.
            Scalar outer = scope.outer() == null ? null : find(name, scope.outer(), false);
            return uncertain(
                    Volatility.STABLE,
                    Stream.of(wholeRow(relation), outer)
                            .filter(Objects::nonNull)
                            .toList());
        }
        return matches.get(0);
    }

    private @Nullable Scalar bare(String name, @Nullable Scope scope, boolean certain) {
        if (scope == null) {
            return null;
        }
        List<Scalar> columns = matching(scope.columns(), name);
        List<Scalar> aliases = matching(scope.aliases(), name);
        if (columns.size() == 1 && aliases.stream().allMatch(columns::contains)) {
            return columns.get(0);
        }
        List<Scalar> candidates = new ArrayList<>(columns);
        for (Relation relation : scope.relations()) {
            boolean unnamed = relation.attributes().stream().anyMatch(attribute -> attribute.name() == null);
            if (columns.isEmpty() && (!relation.isComplete() || unnamed)) {
                candidates.add(new ColumnRef(relation, UNKNOWN_COLUMN, SqlType.OTHER));
                noteMadeUpLabel(certain && unnamed && aliases.isEmpty());
            }
        }
        if (candidates.isEmpty() && aliases.size() == 1 && !(aliases.get(0) instanceof HomeOnly)) {
            return aliases.get(0) instanceof ColumnRef column
                            && binding.spanOf(column).isEmpty()
                    ? binding.pin(column)
                    : aliases.get(0);
        }
        Scalar outer = columns.isEmpty() ? bare(name, scope.outer(), certain) : null;
        if (candidates.isEmpty() && aliases.isEmpty()) {
            return outer;
        }
        candidates.addAll(aliases);
        Stream.ofNullable(outer).forEach(candidates::add);
        return uncertain(aliases.isEmpty() ? Volatility.STABLE : Volatility.UNKNOWN, candidates);
    }

    private void noteMadeUpLabel(boolean possible) {
        if (possible) {
            binding.noteFragile();
        }
    }

    Optional<Relation> relation(Name name, Scope scope) {
        return relations(name, scope).stream().findFirst();
    }

    /** The nearest first. */
    private List<Relation> relations(Name name, Scope scope) {
        List<Relation> found = new ArrayList<>();
        for (Scope level = scope; level != null; level = level.outer()) {
            for (Relation relation : level.relations()) {
                Name own = relation.name();
                if (own != null && home.foldTable(own).equals(home.foldTable(name))) {
                    found.add(relation);
                }
            }
        }
        return found;
    }

    /** The fields that a star stands for. A relation's unknown columns make one field without a name. */
    List<Field> star(Expression.Star star, Scope scope) {
        if (star.qualifier().isEmpty()) {
            return InvisibleColumns.leftOut(scope.columns());
        }
        Name table = star.qualifier().get(star.qualifier().size() - 1);
        if (star.qualifier().size() > 1 && relations(table, scope).size() > 1) {
            binding.noteUnresolved();
        }
        return relation(table, scope)
                .map(relation -> InvisibleColumns.leftOut(fields(relation)))
                .orElseGet(() -> {
                    Scalar composite = column(new Expression.Identifier(star.qualifier(), star.span()), scope);
                    return List.of(new Field(null, uncertain(Volatility.UNKNOWN, List.of(composite))));
                });
    }

    /** A star inside an expression. */
    Scalar row(Expression.Star star, Scope scope) {
        return star.qualifier().stream()
                .reduce((schema, table) -> table)
                .flatMap(table -> relation(table, scope))
                .map(this::asRecord)
                .orElseGet(() -> everything(star(star, scope)));
    }

    Scalar everything(List<Field> fields) {
        binding.noteAllColumns(fields);
        noteMadeUpLabel(fields.stream().anyMatch(field -> field.name() == null));
        if (!home.fold(CAPITAL).equals(CAPITAL.text())
                && fields.stream()
                        .anyMatch(field -> field.value() instanceof ColumnRef column
                                && column.relation().origin() instanceof Relation.Derived)) {
            // A row shows its names as they were written, and a plan has them only folded.
            binding.noteFragile();
        }
        return uncertain(Volatility.STABLE, fields.stream().map(Field::value).toList());
    }

    /** The row of a table keeps the table's own names for its fields, while that of a stand-in takes the aliases. */
    private Scalar asRecord(Relation relation) {
        if (relation.origin() instanceof Relation.Foreign foreign
                && relation.syntax() instanceof From.Table table
                && table.alias() != null
                && !table.alias().columns().isEmpty()) {
            throw Refusal.unsupported(
                    "A whole row of foreign table \"%s\" cannot be used once its columns have aliases. Write ROW(...) with its columns."
                            .formatted(foreign.table()));
        }
        return wholeRow(relation);
    }

    Scalar wholeRow(Relation relation) {
        return relation.attributes().isEmpty() && relation.origin() instanceof Relation.Unknown
                ? new ColumnRef(relation, UNKNOWN_COLUMN, SqlType.OTHER)
                : everything(fields(relation));
    }

    static List<Field> fields(Relation relation) {
        List<Field> fields = new ArrayList<>(relation.fields());
        if (!relation.isComplete()) {
            fields.add(new Field(null, new ColumnRef(relation, UNKNOWN_COLUMN, SqlType.OTHER)));
        }
        return fields;
    }

    static boolean isUnknownColumns(Field field) {
        return field.name() == null
                && (field.value() instanceof HomeOnly
                        || (field.value() instanceof ColumnRef column && column.index() == UNKNOWN_COLUMN));
    }

    static List<Scalar> matching(List<Field> fields, String name) {
        return fields.stream()
                .filter(field -> name.equals(field.name()))
                .map(Field::value)
                .toList();
    }

    Scalar uncertain(Volatility volatility, List<Scalar> candidates) {
        return binding.pin(new HomeOnly("only the home knows what it refers to", volatility, candidates));
    }
}
