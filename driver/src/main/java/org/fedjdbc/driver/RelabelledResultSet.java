package org.fedjdbc.driver;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.fedjdbc.exec.value.Description;
import org.jspecify.annotations.Nullable;

/** A result of the home, over stand-ins and perhaps for a rewritten select list. */
final class RelabelledResultSet extends DescribedResultSet {
    private final ResultSet delegate;

    RelabelledResultSet(ResultSet delegate, Description description) {
        super(description);
        this.delegate = delegate;
    }

    @Override
    ResultSet delegate() {
        return delegate;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        return delegate.getStatement();
    }
}
