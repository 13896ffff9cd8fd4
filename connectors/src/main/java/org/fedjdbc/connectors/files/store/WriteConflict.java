package org.fedjdbc.connectors.files.store;

import java.io.IOException;

/** Another transaction has come in the way. The one that gets this has changed nothing. */
public final class WriteConflict extends IOException {
    private static final long serialVersionUID = 1;

    WriteConflict(String message) {
        super(message + " Nothing was changed; run the transaction again.");
    }
}
