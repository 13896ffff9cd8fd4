package org.fedjdbc.connectors.oracle;

import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One connection's empty LOBs, which alone can be empty without being NULL. Each takes space on the server until the
 * session ends, so one of a kind serves every row.
 */
final class EmptyLobs {
    private final Connection connection;
    private @Nullable Clob clob;
    private @Nullable NClob nationalClob;
    private @Nullable Blob blob;

    EmptyLobs(Connection connection) {
        this.connection = connection;
    }

    Clob clob() throws SQLException {
        if (clob == null) {
            clob = connection.createClob();
        }
        return clob;
    }

    NClob nationalClob() throws SQLException {
        if (nationalClob == null) {
            nationalClob = connection.createNClob();
        }
        return nationalClob;
    }

    Blob blob() throws SQLException {
        if (blob == null) {
            blob = connection.createBlob();
        }
        return blob;
    }
}
