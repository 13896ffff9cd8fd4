package org.fedjdbc.exec.spi;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** Reads a result as rows of declared types, refusing any value that its type, or the home, cannot hold. */
public final class RowReader implements RowSource {
    private final ResultSet result;
    private final List<Fragment.Output> outputs;
    private final ColumnReader[] readers;
    private final Coercion[] coercions;
    private final List<Consumer<Object>> checks;

    public RowReader(ResultSet result, List<Fragment.Output> outputs, Database source, Home home) throws SQLException {
        this.result = result;
        this.outputs = outputs;
        this.readers = new ColumnReader[outputs.size()];
        this.coercions = new Coercion[outputs.size()];
        this.checks =
                outputs.stream().map(output -> home.valueCheck(output.type())).toList();
        ResultSetMetaData columns = result.getMetaData();
        for (int i = 0; i < readers.length; i++) {
            readers[i] = source.reader(columns, i + 1, outputs.get(i).type());
            coercions[i] = new Coercion(
                    outputs.get(i).type(), outputs.get(i).options(), source.holdsZeroDates() && home.holdsZeroDates());
        }
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        if (!result.next()) {
            return null;
        }
        @Nullable Object[] row = new Object[readers.length];
        for (int i = 0; i < row.length; i++) {
            try {
                Object value = coercions[i].apply(readers[i].read(result, i + 1));
                if (value != null) {
                    checks.get(i).accept(value);
                }
                row[i] = value;
            } catch (Unfit e) {
                throw SqlState.VALUE_DOES_NOT_FIT.exception("A value of %s does not fit its type %s: %s."
                        .formatted(outputs.get(i).origin(), outputs.get(i).type(), e.getMessage()));
            }
        }
        return row;
    }
}
