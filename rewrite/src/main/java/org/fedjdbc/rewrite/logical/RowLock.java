package org.fedjdbc.rewrite.logical;

import java.util.Set;
import org.fedjdbc.rewrite.syntax.Query;

/** @param forWrite whether the rows are locked because the statement may change them */
public record RowLock(boolean exclusive, Query.Wait patience, Set<Relation> relations, boolean forWrite) {
    public static RowLock forWrite(Relation changed) {
        return new RowLock(true, Query.Wait.BLOCK, Set.of(changed), true);
    }
}
