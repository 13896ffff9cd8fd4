package org.fedjdbc.connectors.duckdb;

import static org.fedjdbc.connectors.generic.ErrorRules.start;

import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.connectors.generic.ErrorRules;
import org.fedjdbc.connectors.generic.GenericRemote;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** DuckDB as a remote. */
final class DuckDbRemote extends GenericRemote {
    private static final ErrorRules ERRORS = new ErrorRules(
            List.of(
                    start("Constraint Error: (Duplicate key|PRIMARY KEY or UNIQUE)", Fault.DUPLICATE_KEY),
                    start("Constraint Error: NOT NULL", Fault.NULL_NOT_ALLOWED),
                    start("Constraint Error: Violates foreign key.*is still referenced", Fault.HAS_CHILDREN),
                    start("Constraint Error: Violates foreign key", Fault.MISSING_PARENT),
                    start("Constraint Error", Fault.CHECK_FAILED)),
            "constraint failed: [^.]+\\.([^\"')\\n]+)",
            ErrorRules.STANDARD.constraint());

    DuckDbRemote() {
        super(new DuckDbRemoteDialect(), ERRORS);
    }

    /** Its driver gives a timestamp no scale. */
    @Override
    protected SqlType type(ResultSetMetaData columns, int column) throws SQLException {
        return columns.getColumnTypeName(column).equals("TIMESTAMP")
                ? SqlType.temporal(Kind.TIMESTAMP, 6)
                : super.type(columns, column);
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound bound) throws SQLException {
        super.bind(statement, index, timesAsText(bound));
    }
}
