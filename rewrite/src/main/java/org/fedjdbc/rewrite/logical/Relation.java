package org.fedjdbc.rewrite.logical;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** One table, subquery or function in a FROM clause. Each mention is its own object. */
public final class Relation implements Input {
    /** @param name folded by the home; null if the home makes one up */
    public record Attribute(@Nullable String name, SqlType type) {}

    public sealed interface Origin {}

    /** @param only whether the tables that inherit from it are left out */
    public record Foreign(Table table, @Nullable AsOf asOf, boolean only) implements Origin {}

    /** A plain table of the home. */
    public record Local() implements Origin {}

    /** @param shared whether it is a common table, which is written elsewhere and may have other readers */
    public record Derived(Rows rows, boolean shared) implements Origin {}

    /** A view, function or recursive query: how its rows come about is not known. */
    public record Unknown(List<Scalar> arguments) implements Origin {}

    private final Origin origin;
    private final List<Attribute> attributes;
    private final boolean complete;
    private final @Nullable Name name;
    private final @Nullable From syntax;

    public Relation(
            Origin origin, List<Attribute> attributes, boolean complete, @Nullable Name name, @Nullable From syntax) {
        this.origin = origin;
        this.attributes = List.copyOf(attributes);
        this.complete = complete;
        this.name = name;
        this.syntax = syntax;
    }

    public static Relation over(Rows rows) {
        List<Attribute> attributes = rows.fields().stream()
                .map(field -> new Attribute(field.name(), field.value().type()))
                .toList();
        return new Relation(new Derived(rows, false), attributes, true, null, null);
    }

    public Origin origin() {
        return origin;
    }

    public List<Attribute> attributes() {
        return attributes;
    }

    /** Whether {@link #attributes} has every column. */
    public boolean isComplete() {
        return complete;
    }

    /** The name that qualifies its columns. */
    public @Nullable Name name() {
        return name;
    }

    /** Only for a relation that stands in the user's text. */
    public From syntax() {
        return requireNonNull(syntax);
    }

    public Scalar.ColumnRef column(int index) {
        return new Scalar.ColumnRef(this, index, attributes.get(index).type());
    }

    @Override
    public List<Relation> relations() {
        return List.of(this);
    }

    @Override
    public String toString() {
        return origin instanceof Foreign foreign
                ? foreign.table().toString()
                : name == null ? "a subquery" : name.text();
    }
}
