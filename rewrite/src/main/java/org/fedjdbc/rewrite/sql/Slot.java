package org.fedjdbc.rewrite.sql;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** A gap in {@link Sql} that is filled when the plan runs. */
public interface Slot {
    /** A parameter of the user's statement, handed to the home's driver just as the user set it. */
    record UserParameter(int index) implements Slot {}

    /** A slot that has SQL of its own inside, whose slots are filled along with those around it. */
    interface Composite extends Slot {
        Slot fill(Function<Slot, Sql> replacement);
    }

    /** A value that is known when planning. */
    record Value(@Nullable Object value, SqlType type) implements Slot {}

    /** A parameter of the user's statement, converted to {@code type}. */
    record Converted(int index, SqlType type) implements Slot {}

    /** The sum of whole numbers. */
    record Total(List<Slot> terms) implements Slot {}

    /** Several values, bound as one array. */
    record ValueArray(List<Slot> elements, SqlType elementType) implements Slot {}

    /** SQL that depends on the elements of an array parameter. There is none if they cannot be sent. */
    record PerList(int index, Function<List<?>, Optional<Sql>> spelling) implements Slot {}
}
