package org.fedjdbc.exec.cache;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.bind.ForeignTables;
import org.fedjdbc.rewrite.bind.UndeclaredTables;
import org.fedjdbc.rewrite.physical.PlannerOptions;

/**
 * Plans, and the facts that they rest on, for sessions with the same settings. Everything is bounded, and expires
 * by itself, because other programs change tables too.
 */
public final class FactCache {
    public static final Duration LIFETIME = Duration.ofMinutes(1);

    /** In characters of SQL. A plan takes some tens of bytes for each. */
    private static final int BUDGET = 500_000;

    /** @param signature the parameters' types */
    public record PlanKey(String sql, List<Object> signature, PlannerOptions options) {}

    /** @param generation that of the imports when the names were looked up */
    private record Analysis(Optional<ForeignStatement> statement, int generation) {}

    private final ForeignTables tables;
    private volatile boolean typesChecked;
    private final Cache<String, Analysis> statements = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(LIFETIME)
            .maximumWeight(BUDGET)
            .weigher((String sql, Analysis found) -> 100 + sql.length())
            .build();
    private final Cache<PlanKey, List<?>> plans = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(LIFETIME)
            .maximumWeight(BUDGET)
            .weigher((PlanKey key, List<?> variants) ->
                    variants.size() * (200 + key.sql().length()))
            .build();
    private final Cache<Object, Object> facts = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(LIFETIME)
            .maximumSize(10_000)
            .build();

    public FactCache(ForeignTables tables) {
        this.tables = tables;
    }

    public ForeignTables tables() {
        return tables;
    }

    public Optional<ForeignStatement> statement(String sql, int generation, UndeclaredTables undeclared) {
        Analysis known = statements.getIfPresent(sql);
        if (known == null || known.generation() != generation) {
            known = new Analysis(ForeignStatement.find(sql, tables, undeclared), generation);
            statements.put(sql, known);
        }
        return known.statement();
    }

    /** Only once, since it looks at every column of the catalog. */
    public void checkTypes(Home home, Connection connection) throws SQLException {
        if (!typesChecked) {
            home.checkTypes(connection, tables.all());
            typesChecked = true;
        }
    }

    /** The plans for a statement, which differ in what they assume of its parameters' values. */
    public List<?> plans(PlanKey key) {
        return requireNonNullElse(plans.getIfPresent(key), List.of());
    }

    public void remember(PlanKey key, Object plan) {
        plans.put(
                key,
                Stream.concat(Stream.of(plan), plans(key).stream()).limit(8).toList());
    }

    /** The loader runs outside any lock, since it waits on a database. */
    @SuppressWarnings("unchecked")
    public <T> T fact(Object key, Jdbc.Work<T> loader) throws SQLException {
        T known = (T) facts.getIfPresent(key);
        if (known == null) {
            known = loader.run();
            facts.put(key, known);
        }
        return known;
    }

    public void forget() {
        statements.invalidateAll();
        plans.invalidateAll();
        facts.invalidateAll();
    }
}
