package org.fedjdbc.exec.spi;

import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.physical.Destination;
import org.jspecify.annotations.Nullable;

/** What is known of an error beyond its {@link Fault} and its message, as in SQL's GET DIAGNOSTICS. */
public record Diagnostics(Map<Item, String> items) {
    public static final Diagnostics NONE = new Diagnostics(Map.of());

    public enum Item {
        SERVER,
        SCHEMA,
        TABLE,
        COLUMN,
        CONSTRAINT,
        DATA_TYPE,
        /** The server's own sentence, without what its driver puts around it. */
        MESSAGE,
        DETAIL,
        HINT,
        CONTEXT,
        /** The product whose own codes follow. A home of that kind repeats them, since they are finer than a fault. */
        PRODUCT,
        STATE,
        CODE
    }

    public Optional<String> get(Item item) {
        return Optional.ofNullable(items.get(item));
    }

    /** One of the server's own codes, if the server is of this product. */
    public Optional<String> own(String product, Item code) {
        return get(code).filter(any -> product.equals(items.get(Item.PRODUCT)));
    }

    /** Null changes nothing. */
    public Diagnostics with(Item item, @Nullable String value) {
        if (value == null) {
            return this;
        }
        Map<Item, String> more = new EnumMap<>(Item.class);
        more.putAll(items);
        more.put(item, value);
        return new Diagnostics(more);
    }

    /** Takes an item from the first group of the pattern's first match in an error's message. */
    public Diagnostics reading(Item item, SQLException error, String pattern) {
        return Pattern.compile(pattern)
                .matcher(String.valueOf(error.getMessage()))
                .results()
                .findFirst()
                .map(match -> with(item, match.group(1)))
                .orElse(this);
    }

    /** The column that lacks a value, or else the constraint that is violated. */
    public Optional<String> culprit(Fault fault) {
        return get(fault.concernsColumn() ? Item.COLUMN : Item.CONSTRAINT);
    }

    /** Names a foreign table as the application knows it. */
    public Diagnostics on(Destination table) {
        return inSchemaOf(table).with(Item.TABLE, table.table().name());
    }

    private Diagnostics inSchemaOf(Destination table) {
        HomeDialect home = table.home();
        return with(
                Item.SCHEMA,
                Optional.ofNullable(table.table().declaration().schema())
                        .map(home::foldTable)
                        .or(() -> home.searchPath().stream().findFirst())
                        .orElse(null));
    }

    /**
     * Puts the declared names in place of the server's, if the error is about the table that was written. Another table of its schema gets the declared schema.
     *
     * @param byDefault whether it is, if the server names no table
     */
    public Diagnostics inNamesOf(Destination written, boolean byDefault) {
        List<String> remote = TableFacts.unquoted(written.remote().name());
        if (get(Item.SCHEMA)
                .filter(schema ->
                        remote.size() > 1 && !remote.get(remote.size() - 2).equals(schema))
                .isPresent()) {
            return this;
        } else if (!get(Item.TABLE)
                .map(name -> isName(name, written.remote().name()))
                .orElse(byDefault)) {
            return get(Item.TABLE).isPresent() ? inSchemaOf(written) : this;
        }
        for (Map.Entry<Integer, RemoteColumn> column :
                written.remote().columns().entrySet()) {
            if (get(Item.COLUMN)
                    .filter(name -> isName(name, column.getValue().name()))
                    .isPresent()) {
                return on(written)
                        .with(Item.COLUMN, written.field(column.getKey()).name());
            }
        }
        return on(written);
    }

    private static boolean isName(String name, String quoted) {
        List<String> parts = TableFacts.unquoted(quoted);
        return !parts.isEmpty() && parts.get(parts.size() - 1).equals(name);
    }
}
