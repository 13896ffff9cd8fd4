package org.fedjdbc.rewrite.logical;

import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What immutable trees need of lists. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> append(List<? extends T> list, T element) {
        return concat(list, List.of(element));
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    /** For parts of a plan, where two that look the same are still two. */
    public static <T> Set<T> identitySet(Collection<? extends T> elements) {
        Set<T> set = Collections.newSetFromMap(new IdentityHashMap<>(elements.size()));
        set.addAll(elements);
        return set;
    }
}
