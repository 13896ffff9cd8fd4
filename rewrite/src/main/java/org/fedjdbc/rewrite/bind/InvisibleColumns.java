package org.fedjdbc.rewrite.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;

/**
 * Columns that a star leaves out. A statement that names none of them is given its table without them. In any other,
 * the stand-in has them as ordinary columns, and so each star must be written out.
 */
public final class InvisibleColumns {

    private InvisibleColumns() {}

    static boolean areNeeded(Table table, Source source, HomeDialect home) {
        if (!table.hasInvisibleColumns()) {
            return false;
        }
        Set<String> names = table.fields().stream()
                .filter(field -> field.declaration().invisible())
                .map(Table.Field::key)
                .collect(Collectors.toSet());
        // A write must learn a generated key, and finds rows by it.
        return (Stream.of("insert", "replace", "update", "delete").anyMatch(source.token(0)::is)
                        && table.fields().stream()
                                .anyMatch(field -> field.declaration().invisible()
                                        && field.declaration().identity()))
                || source.tokens().stream()
                        .anyMatch(token -> token.isName() && names.contains(home.fold(token.name())));
    }

    public static boolean areIn(Relation relation) {
        return relation.origin() instanceof Relation.Foreign foreign
                && foreign.table().hasInvisibleColumns();
    }

    static List<Field> leftOut(List<Field> fields) {
        return fields.stream().filter(field -> !isInvisible(field)).toList();
    }

    private static boolean isInvisible(Field field) {
        return field.value() instanceof Scalar.ColumnRef column
                && column.index() >= 0
                && column.relation().origin() instanceof Relation.Foreign foreign
                && foreign.table().fields().get(column.index()).declaration().invisible();
    }

    /** The home would join the stand-ins on an invisible column that both sides have. */
    static void checkNaturalJoin(List<Field> both) {
        for (Field field : both) {
            if (isInvisible(field)
                    && both.stream()
                            .anyMatch(other -> !other.equals(field)
                                    && (other.name() == null || other.name().equals(field.name())))) {
                throw Refusal.unsupported("This NATURAL JOIN cannot leave out invisible column \"%s\". Join with USING."
                        .formatted(field.name()));
            }
        }
    }

    /** Refuses a star or a natural join in text that cannot be rewritten. */
    public static void checkText(Table table, Source source, Span span) {
        if (table.hasInvisibleColumns()
                && (source.mayHaveStar(span) || source.tokens(span).stream().anyMatch(token -> token.is("natural")))) {
            throw refusal(table);
        }
    }

    /**
     * The select list that a star stands for.
     *
     * @param joinedByName whether USING or NATURAL has merged columns, and put them first
     */
    static String list(List<Field> fields, boolean joinedByName, HomeDialect home) {
        List<String> items = new ArrayList<>();
        Relation previous = null;
        for (Field field : fields) {
            Relation relation = field.value() instanceof Scalar.ColumnRef column ? column.relation() : null;
            String prefix =
                    relation == null || relation.name() == null ? "" : home.quote(home.stored(relation.name())) + ".";
            if (relation != null && !joinedByName && !areIn(relation)) {
                if (relation != previous) {
                    items.add(prefix + "*");
                }
            } else if (field.name() == null) {
                throw refusal(String.valueOf(relation));
            } else {
                items.add(prefix + home.quote(label(field)));
            }
            previous = relation;
        }
        return String.join(", ", items);
    }

    private static String label(Field field) {
        return field.value() instanceof Scalar.ColumnRef column
                        && column.relation().origin() instanceof Relation.Foreign foreign
                ? foreign.table().fields().get(column.index()).name()
                : Objects.requireNonNull(field.name());
    }

    private static Refusal refusal(Object table) {
        return Refusal.unsupported(
                "A star over \"%s\" cannot be used here, since the statement names an invisible column. List the columns."
                        .formatted(table));
    }
}
