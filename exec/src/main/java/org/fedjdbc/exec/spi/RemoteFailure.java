package org.fedjdbc.exec.spi;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** An error on a remote server, on its way to being reported in the home's terms. */
public final class RemoteFailure extends SQLException {
    private static final long serialVersionUID = 1;

    private final Fault fault;
    private final transient Diagnostics diagnostics;
    private final boolean endsTransaction;

    public RemoteFailure(Fault fault, String message, @Nullable Throwable cause, boolean endsTransaction) {
        this(fault, message, Diagnostics.NONE, cause, endsTransaction);
    }

    public RemoteFailure(
            Fault fault, String message, Diagnostics diagnostics, @Nullable Throwable cause, boolean endsTransaction) {
        super(message, cause);
        this.diagnostics = diagnostics;
        this.fault = fault;
        this.endsTransaction = endsTransaction;
    }

    public Fault fault() {
        return fault;
    }

    /** Whether the statement lost a conflict, and nothing else is lost with it. */
    public boolean invitesRetry() {
        return fault == Fault.CONFLICT && !endsTransaction;
    }

    /** Whether the server's part of the transaction is gone, so that all the rest must be rolled back too. */
    public boolean endsTransaction() {
        return endsTransaction;
    }

    /** The same error, with advice. */
    public RemoteFailure hinting(String hint) {
        return new RemoteFailure(
                fault,
                getMessage() + " " + hint,
                diagnostics.with(Diagnostics.Item.HINT, hint),
                getCause(),
                endsTransaction);
    }

    public SQLException asErrorOf(Home home) {
        return home.error(fault, String.valueOf(getMessage()), diagnostics, getCause());
    }
}
