package org.fedjdbc.catalog;

import java.util.Optional;

/** A kind of server, under the name of the foreign data wrapper that it replaces. It says what can be known without a connection. */
public interface Wrapper {
    /** As CREATE SERVER names it, in lower case. */
    String name();

    OptionRules rules();

    /** Throws for options that are wrong together. */
    default void check(Server server) {}

    default void check(ForeignTable table) {}

    /** Why IMPORT FOREIGN SCHEMA cannot be used, as the rest of a sentence that starts with the server. */
    default Optional<String> whyNoImport() {
        return Optional.empty();
    }

    /** Why the table takes no writes whatever its options permit, as the rest of a sentence that starts with the table. */
    default Optional<String> whyReadOnly(ForeignTable table) {
        return Optional.empty();
    }

    default boolean needsUserMapping() {
        return true;
    }

    /** Whether it can read the tables of the servers that name it in their option {@code via}. */
    default boolean isCluster() {
        return false;
    }

    /** Whether the server does a query's work. Otherwise the driver reads every row that a query considers. */
    default boolean runsQueries() {
        return true;
    }

    /** Whether two reads of the server agree only if they share a transaction. */
    default boolean hasSnapshots() {
        return true;
    }

    /** Whether the server keeps the capitals of a name that was written without quotes. */
    default boolean keepsCapitals(Server server) {
        return false;
    }
}
