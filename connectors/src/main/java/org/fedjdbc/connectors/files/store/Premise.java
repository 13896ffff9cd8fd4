package org.fedjdbc.connectors.files.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a transaction took a folder to hold, when it first read or truncated it.
 *
 * @param dependency on this folder
 */
record Premise(String folder, Dependency dependency, List<StoredObject> objects) {
    /** Whether the transaction still fits a serial order with those that led to this listing, by key. */
    boolean holdsIn(Map<String, StoredObject> listing) {
        Map<String, StoredObject> added = new HashMap<>(listing);
        for (StoredObject object : objects) {
            StoredObject now = added.remove(object.key());
            if (now == null || !(ObjectNames.isWrittenHere(object) || object.isSameAs(now))) {
                return false;
            }
        }
        return added.values().stream()
                .filter(object -> object.key().startsWith(folder))
                .noneMatch(object -> dependency.conflictsWith(Dependency.of(object)));
    }

    /** Whether it would still hold if that transaction committed. */
    boolean survives(CommitRecord other) {
        Map<String, StoredObject> listing = new HashMap<>();
        objects.forEach(object -> listing.put(object.key(), object));
        other.applyTo(listing);
        return holdsIn(listing);
    }
}
