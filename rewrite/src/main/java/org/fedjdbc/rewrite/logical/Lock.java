package org.fedjdbc.rewrite.logical;

/** A locking clause. */
public record Lock(Node input, RowLock request) implements Clause {

    @Override
    public Lock over(Node other) {
        return new Lock(other, request);
    }
}
