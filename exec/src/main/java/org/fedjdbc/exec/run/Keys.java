package org.fedjdbc.exec.run;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** The keys for one {@link KeyFilter}, gathered on one thread and awaited on another. */
final class Keys {
    private final KeyFilter filter;
    private final Set<Object> distinct = new LinkedHashSet<>();
    private final CompletableFuture<Optional<List<Object>>> result = new CompletableFuture<>();

    Keys(KeyFilter filter) {
        this.filter = filter;
    }

    KeyFilter filter() {
        return filter;
    }

    int size() {
        return distinct.size();
    }

    /** Gives up as soon as there are too many, so that nobody waits in vain. */
    void add(@Nullable Object key) {
        if (key != null
                && !result.isDone()
                && distinct.add(key)
                && (distinct.size() > filter.limit() || !Values.isPortable(key))) {
            giveUp();
        }
    }

    void complete() {
        result.complete(Optional.of(List.copyOf(distinct)));
    }

    void giveUp() {
        result.complete(Optional.empty());
    }

    /** Nothing if the filter is to be left out. */
    Optional<List<Object>> await() {
        if (filter.source() instanceof KeyFilter.Fetched fetched) {
            Future<?> timer = Background.after(fetched.patience(), this::giveUp);
            Optional<List<Object>> keys = result.join();
            timer.cancel(false);
            return keys;
        }
        return result.join();
    }
}
