package org.fedjdbc.exec.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.physical.Lookup;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** The values of a plan's slots in one run. */
public final class Bindings {
    private final List<Arguments.Given> arguments;
    private final Map<Lookup, Bound> lookups = new ConcurrentHashMap<>();

    public Bindings(List<Arguments.Given> arguments) {
        this.arguments = arguments;
    }

    void put(Lookup lookup, @Nullable Object value) {
        lookups.put(lookup, new Bound(value, lookup.type()));
    }

    boolean hasLookups() {
        return !lookups.isEmpty();
    }

    /** Binds every slot that stands for values, but for a list that cannot be sent. */
    Sql fill(Sql sql) {
        return sql.fill(slot -> slot instanceof Slot.PerList list
                ? list.spelling()
                        .apply((List<?>)
                                requireNonNull(arguments.get(list.index()).value()))
                        .map(this::fill)
                        .orElseGet(() -> Sql.slot(list))
                : Sql.slot(bind(slot)));
    }

    /** The same for a remote statement, which is of no use with such a list. */
    public Optional<Sql> sendable(Sql sql) {
        Sql filled = fill(sql);
        for (Slot slot : filled.slots()) {
            if (slot instanceof Slot.PerList) {
                return Optional.empty();
            }
        }
        return Optional.of(filled);
    }

    public Sql requireSendable(Sql sql) throws PlanFailure {
        return sendable(sql).orElseThrow(() -> new PlanFailure(PlanFailure.Reason.VALUE_UNSENDABLE));
    }

    private Slot bind(Slot slot) {
        if (slot instanceof Slot.Value constant) {
            return new Bound(constant.value(), constant.type());
        } else if (slot instanceof Slot.Converted parameter) {
            Object value = requireNonNull(arguments.get(parameter.index()).value());
            return new Bound(Values.convert(value, parameter.type().kind()).orElse(value), parameter.type());
        } else if (slot instanceof Slot.Total total) {
            return new Bound(
                    total.terms().stream()
                            .mapToLong(term -> (Long) requireNonNull(((Bound) bind(term)).value()))
                            .sum(),
                    SqlType.BIGINT);
        } else if (slot instanceof Slot.ValueArray array) {
            List<@Nullable Object> elements = new ArrayList<>();
            array.elements().forEach(element -> elements.add(((Bound) bind(element)).value()));
            return Bound.array(elements, array.elementType());
        }
        return slot instanceof Lookup lookup ? requireNonNull(lookups.get(lookup)) : slot;
    }

    /** A constant's or parameter's value, as it was given. */
    public @Nullable Object original(Slot slot) {
        return slot instanceof Slot.Converted parameter
                ? arguments.get(parameter.index()).value()
                : ((Slot.Value) slot).value();
    }
}
