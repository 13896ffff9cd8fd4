package org.fedjdbc.connectors.files.store;

import java.util.stream.Stream;

/** How much a transaction depends on what the folders that it changes held before. Its objects' names tell. */
enum Dependency {
    /** It only adds, and so fits after any other transaction. */
    NONE(""),
    /** It has read a folder that it adds to. */
    READ("eeeeee"),
    TRUNCATE("ffffff");

    /** Hexadecimal digits, so that every name has one form. Digits that match by chance cost at most a retry. */
    final String tag;

    Dependency(String tag) {
        this.tag = tag;
    }

    static Dependency of(StoredObject object) {
        String transaction = ObjectNames.transactionOf(object).orElse("");
        return Stream.of(READ, TRUNCATE)
                .filter(dependency -> transaction.endsWith(dependency.tag))
                .findFirst()
                .orElse(NONE);
    }

    String mark(String transaction) {
        return transaction.substring(0, transaction.length() - tag.length()) + tag;
    }

    /** A folder may be read and added to by many at once, but not beside a TRUNCATE. */
    boolean conflictsWith(Dependency other) {
        return this != NONE && other != NONE && (this == TRUNCATE || other == TRUNCATE);
    }
}
