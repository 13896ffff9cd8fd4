package org.fedjdbc.connectors.sqlite;

import org.fedjdbc.connectors.generic.GenericRemoteDialect;
import org.fedjdbc.rewrite.dialect.Spelling;

/** SQLite stores dates and decimals in whatever form they were given. */
final class SqliteRemoteDialect extends GenericRemoteDialect {
    @Override
    protected boolean strictTypes() {
        return false;
    }

    /** It locks no rows, but fails a write that follows a stale read. */
    @Override
    protected Spelling forUpdate() {
        return Spelling.of("");
    }
}
