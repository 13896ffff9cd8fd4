package org.fedjdbc.exec.run;

import java.sql.SQLException;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** A plan does not hold for this run. Nothing has been changed, and {@link Replanner} decides what comes next. */
public final class PlanFailure extends SQLException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        /** The home failed to compute a value or keys in advance, which the statement itself might never have evaluated. */
        LOOKUP_FAILED,
        /** A value that was looked up cannot be sent, or is not of the kind that the plan assumed. */
        LOOKUP_UNFIT,
        /** The values or keys that were sent have changed since, so that rows may be missing. */
        LOOKUP_STALE,
        /** The server cannot be given a value in a form that means the same there. */
        VALUE_UNSENDABLE,
        /** The home must convert a value to its column's type, or find out whether it is ever assigned. */
        VALUE_UNSTORABLE,
        /** The home typed a rewritten expression otherwise than the original, or one of its tables has changed. */
        RESULT_RETYPED,
        /** A cluster failed where its servers may not. */
        CLUSTER_FAILED
    }

    private final Reason reason;

    public PlanFailure(Reason reason) {
        this(reason, null);
    }

    /** @param cause what to report if no other plan is left */
    PlanFailure(Reason reason, @Nullable SQLException cause) {
        super("The plan does not hold", SqlState.UNSUPPORTED.code(), cause);
        this.reason = reason;
    }

    /** Has the home compute a value or keys. The statement itself might never have evaluated what fails there, so it is given the chance. */
    static <T> T inAdvance(Session session, Execution execution, Jdbc.Work<T> work) throws SQLException {
        try {
            return work.run();
        } catch (SQLException e) {
            boolean evaluation = !(e instanceof RemoteFailure) && session.home().classify(e) != Fault.CONFLICT;
            throw evaluation && !execution.isStopped() ? new PlanFailure(Reason.LOOKUP_FAILED, e) : e;
        }
    }

    Reason reason() {
        return reason;
    }
}
