package org.fedjdbc.connectors.sqlserver;

import static org.fedjdbc.connectors.generic.ErrorRules.code;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.fedjdbc.connectors.generic.ErrorRules;
import org.fedjdbc.connectors.generic.GenericRemote;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.rewrite.type.Values;

/** SQL Server as a remote. */
final class SqlServerRemote extends GenericRemote {
    private static final ErrorRules ERRORS = ErrorRules.STANDARD.with(
            code(2601, Fault.DUPLICATE_KEY),
            code(2627, Fault.DUPLICATE_KEY),
            code(515, Fault.NULL_NOT_ALLOWED),
            code(547, "REFERENCE constraint", Fault.HAS_CHILDREN),
            code(547, "FOREIGN KEY", Fault.MISSING_PARENT),
            code(547, Fault.CHECK_FAILED));

    SqlServerRemote() {
        super(new SqlServerRemoteDialect(), ERRORS);
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound bound) throws SQLException {
        if (bound.value() instanceof String text
                && (SqlServerRemoteDialect.isNational(bound.type()) || !Values.isPrintableAscii(text))) {
            statement.setNString(index, text);
        } else {
            super.bind(statement, index, bound);
        }
    }
}
