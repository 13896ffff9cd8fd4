package org.fedjdbc.rewrite.logical;

import java.util.Set;
import org.fedjdbc.rewrite.syntax.Query;

/**
 * @param forWrite whether the rows are locked because the statement may change them
 * @param exact whether other transactions count on finding free the rows that a limit leaves out, as a queue's workers do
 */
public record RowLock(
        boolean exclusive, Query.Wait patience, Set<Relation> relations, boolean forWrite, boolean exact) {
    public static RowLock forWrite(Relation changed) {
        return new RowLock(true, Query.Wait.BLOCK, Set.of(changed), true, false);
    }
}
