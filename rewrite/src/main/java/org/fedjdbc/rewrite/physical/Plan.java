package org.fedjdbc.rewrite.physical;

import java.util.List;
import java.util.Set;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.jspecify.annotations.Nullable;

/**
 * How to run a statement that reads foreign tables.
 *
 * @param home the user's text with a {@link Fragment} slot for each stand-in; null if the only fragment is the
 *     whole statement, and streams to the caller
 * @param fragments each after those whose keys it waits for
 * @param reshaped whether select lists were rewritten, so that labels must come from the home's description
 * @param computedKinds the kinds of value that the home does more with than return them
 * @param notes why things were not pushed down
 * @param routes for each table that a cluster could read, which way was taken and why
 */
public record Plan(
        @Nullable Sql home,
        List<Fragment> fragments,

        boolean reshaped,
        Set<Kind> computedKinds,
        List<String> notes,
        List<String> routes) {
    public Plan(
            @Nullable Sql home,
            List<Fragment> fragments,
            boolean reshaped,
            Set<Kind> computedKinds,
            List<String> notes) {
        this(home, fragments, reshaped, computedKinds, notes, List.of());
    }

    public Plan routed(List<String> reasons) {
        return new Plan(home, fragments, reshaped, computedKinds, notes, reasons);
    }

    /** A plan with nothing to report. */
    public static Plan of(@Nullable Sql home, List<Fragment> fragments) {
        return new Plan(home, fragments, false, Set.of(), List.of());
    }

    /** Stands in for a table in text that is checked but never run. */
    public record EmptyTable(Table table) implements Slot {}

    /** Has no text. It says that the home opens some stand-in more than once, so that none may be a temporary table. */
    public enum Reopened implements Slot {
        MARK
    }
    /** What must be asked of other databases before the fragments can be sent. */
    public List<Slot> prerequisites() {
        return prerequisites(fragments.stream().map(Fragment::sql).toList());
    }

    public static List<Slot> prerequisites(List<Sql> statements) {
        return statements.stream()
                .flatMap(sql -> sql.slots().stream())
                .filter(slot -> slot instanceof Lookup || slot instanceof KeyFilter)
                .distinct()
                .toList();
    }
}
