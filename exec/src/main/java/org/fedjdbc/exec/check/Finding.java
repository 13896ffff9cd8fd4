package org.fedjdbc.exec.check;

import org.fedjdbc.catalog.Location;

/**
 * Something in a catalog that does not agree with its databases.
 *
 * @param fault false for what does no harm, but may not be meant
 */
public record Finding(boolean fault, Location location, String problem, String fix) {
    static Finding fault(Location location, String problem, String fix) {
        return new Finding(true, location, problem, fix);
    }

    static Finding note(Location location, String problem, String fix) {
        return new Finding(false, location, problem, fix);
    }

    @Override
    public String toString() {
        return "%s: %s: %s%n  Fix: %s".formatted(location, fault ? "fault" : "note", problem, fix);
    }
}
