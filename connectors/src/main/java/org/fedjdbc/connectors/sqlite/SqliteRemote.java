package org.fedjdbc.connectors.sqlite;

import static org.fedjdbc.connectors.generic.ErrorRules.start;

import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.fedjdbc.connectors.generic.ErrorRules;
import org.fedjdbc.connectors.generic.GenericRemote;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.type.SqlType;

/** SQLite as a remote. A column may hold a value of any type, whatever it is declared as. */
final class SqliteRemote extends GenericRemote {
    private static final ErrorRules ERRORS = new ErrorRules(
            List.of(
                    start("\\[SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY)]", Fault.DUPLICATE_KEY),
                    start("\\[SQLITE_CONSTRAINT_NOTNULL]", Fault.NULL_NOT_ALLOWED),
                    start("\\[SQLITE_CONSTRAINT_FOREIGNKEY]", Fault.MISSING_PARENT),
                    start("\\[SQLITE_CONSTRAINT_TRIGGER]", Fault.RAISED),
                    start("\\[SQLITE_CONSTRAINT", Fault.CHECK_FAILED)),
            "constraint failed: [^.]+\\.([^\"')\\n]+)",
            "CHECK constraint failed: (\\w+)\\)");

    SqliteRemote() {
        super(new SqliteRemoteDialect(), ERRORS);
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound bound) throws SQLException {
        super.bind(statement, index, timesAsText(bound));
    }

    @Override
    public ColumnReader reader(ResultSetMetaData columns, int column, SqlType wanted) {
        return (row, index) ->
                row.getObject(index) instanceof Integer whole ? Long.valueOf(whole) : row.getObject(index);
    }

    @Override
    public UnaryOperator<Object> storing(RemoteTable.RemoteColumn column) {
        return value -> value;
    }
}
