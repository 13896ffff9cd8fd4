package org.fedjdbc.rewrite.remote;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;

/** What the remote statement that is being written calls things, at the current point in it. */
final class Names {
    private Map<Relation, String> aliases = new HashMap<>();
    private Map<Scalar, Sql> grouped = new HashMap<>();
    private final Set<Relation> optional = new HashSet<>();
    private final Set<String> reserved = new HashSet<>();
    private int count;

    String fresh() {
        count++;
        return reserved.contains("t" + count) ? fresh() : "t" + count;
    }

    /** A table that goes by its own name must not be hidden by an alias. */
    String reserve(String quotedName) {
        reserved.addAll(List.of(quotedName.toLowerCase(Locale.ROOT).split("\\W+")));
        return quotedName;
    }

    String declare(Relation relation) {
        return declare(relation, fresh());
    }

    String declare(Relation relation, String alias) {
        aliases.put(relation, alias);
        return alias;
    }

    String of(Relation relation) {
        return requireNonNull(aliases.get(relation));
    }

    /** A view, which changes as writing goes on. */
    Scope scope() {
        return new Scope(aliases.keySet(), grouped.keySet(), optional);
    }

    /** See {@link Scope#grouping}. */
    void group(List<Relation> relations, Map<Scalar, Sql> keysAndAggregates) {
        relations.forEach(aliases::remove);
        grouped.putAll(keysAndAggregates);
    }

    Optional<Sql> grouped(Scalar scalar) {
        return grouped.isEmpty() ? Optional.empty() : Optional.ofNullable(grouped.get(scalar));
    }

    void noteOptional(Set<Relation> relations) {
        optional.addAll(relations);
    }

    boolean isOptional(Relation relation) {
        return optional.contains(relation);
    }

    /** Writes a subquery. See {@link Scope#inside}. */
    <T> T inside(boolean isolated, Supplier<T> writing) {
        Map<Relation, String> outerAliases = aliases;
        Map<Scalar, Sql> outerGrouped = grouped;
        aliases = isolated ? new HashMap<>() : new HashMap<>(aliases);

        grouped = new HashMap<>();
        try {
            return writing.get();
        } finally {
            aliases = outerAliases;
            grouped = outerGrouped;
        }
    }

    Names snapshot() {
        Names copy = new Names();
        copy.aliases = Map.copyOf(aliases);
        copy.grouped = Map.copyOf(grouped);
        return copy;
    }
}
