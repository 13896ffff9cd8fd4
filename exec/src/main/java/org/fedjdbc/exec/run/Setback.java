package org.fedjdbc.exec.run;

import java.sql.SQLException;
import java.util.function.UnaryOperator;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** The plan does not hold for this run, and a humbler one must be used. Nothing has been changed. */
final class Setback extends SQLException {
    private static final long serialVersionUID = 1;

    private final transient UnaryOperator<PlannerOptions> retreat;

    Setback(UnaryOperator<PlannerOptions> retreat) {
        this(retreat, null);
    }

    /** @param cause what to report if there is no humbler plan */
    Setback(UnaryOperator<PlannerOptions> retreat, @Nullable SQLException cause) {
        super("The plan does not hold", SqlState.UNSUPPORTED.code(), cause);
        this.retreat = retreat;
    }

    PlannerOptions retreatFrom(PlannerOptions options) {
        return retreat.apply(options);
    }
}
