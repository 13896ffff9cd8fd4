package org.fedjdbc.exec.spi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as its server's dictionary describes it. All its text comes from that server, and is not trusted.
 *
 * @param key the names of the primary key's columns
 */
public record RemoteRelation(String schema, String name, List<Attribute> columns, Set<String> key) {
    /**
     * The options of a foreign table that stands for it.
     *
     * @param copied the options of the import that the table takes over
     */
    public Map<String, String> namedBy(String schemaOption, String tableOption, Options ofImport, String... copied) {
        Map<String, String> all = new LinkedHashMap<>();
        if (!schema.isEmpty()) {
            all.put(schemaOption, schema);
        }
        all.put(tableOption, name);
        for (String option : copied) {
            ofImport.text(option).ifPresent(value -> all.put(option, value));
        }
        return all;
    }

    public enum Form {
        TABLE,
        VIEW,
        MATERIALIZED_VIEW,
        PARTITION
    }

    /** Where the server takes a column's value from, if not from the writer or a default. */
    public enum Source {
        WRITER,
        IDENTITY,
        COMPUTED
    }

    /**
     * @param type the standard type that holds its values, with the server's collation; OTHER if none does
     * @param own the server's name for the type, if a home of the same product can be given it
     * @param byDefault an expression in the server's SQL
     * @param defined its type, if a user or an extension defined that
     * @param labels an enum's values in their order; empty for any other type
     */
    public record Attribute(
            String name,
            SqlType type,
            @Nullable OwnType own,
            boolean notNull,
            @Nullable String byDefault,
            Source source,
            @Nullable UserType defined,
            List<String> labels,
            boolean invisible) {

        public Attribute(
                String name,
                SqlType type,
                @Nullable OwnType own,
                boolean notNull,
                @Nullable String byDefault,
                Source source) {
            this(name, type, own, notNull, byDefault, source, null, List.of(), false);
        }

        public Optional<String> typeOn(String product) {
            return Optional.ofNullable(own)
                    .filter(type -> type.product().equals(product))
                    .map(OwnType::spelling);
        }
    }

    public record OwnType(String product, String spelling) {}

    /**
     * @param suffix what follows its name in the column's definition, such as {@code (3)} or {@code []}
     * @param definition equal for two types only if they hold the same values and compare them alike
     */
    public record UserType(String schema, String name, String suffix, String definition) {}

    /** Gathers the rows of a dictionary, which has one for each column, into relations. */
    public static final class Collector {
        private final String schema;
        private final Map<String, List<Attribute>> columns = new LinkedHashMap<>();
        private final Map<String, Set<String>> keys = new HashMap<>();

        public Collector(String schema) {
            this.schema = schema;
        }

        public Collector column(String table, Attribute column) {
            columns.computeIfAbsent(table, absent -> new ArrayList<>()).add(column);
            return this;
        }

        public Collector keyColumn(String table, String column) {
            keys.computeIfAbsent(table, absent -> new HashSet<>()).add(column);
            return this;
        }

        /** A key of which the login sees only a part is no key. */
        public List<RemoteRelation> relations() {
            return columns.entrySet().stream()
                    .map(table -> {
                        Set<String> key = keys.getOrDefault(table.getKey(), Set.of());
                        boolean whole = table.getValue().stream()
                                .map(Attribute::name)
                                .toList()
                                .containsAll(key);
                        return new RemoteRelation(
                                schema,
                                table.getKey(),
                                List.copyOf(table.getValue()),
                                whole ? Set.copyOf(key) : Set.of());
                    })
                    .toList();
        }
    }
}
