package org.fedjdbc.exec.spi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.type.Kind;
import org.jspecify.annotations.Nullable;

/** Collects what a server says of a table, and lines it up with the declared columns. */
public final class TableFacts {
    private static final String QUOTED = "\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`";
    private static final Pattern PART = Pattern.compile(QUOTED);
    private static final Pattern NAME = Pattern.compile("(?:(?:%s)\\.){0,2}(?:%1$s)(@.*)?".formatted(QUOTED));

    private record Indexed(@Nullable String column, boolean descending) {}

    private final Map<String, RemoteColumn> columns = new LinkedHashMap<>();
    private final Map<String, List<String>> keys = new LinkedHashMap<>();
    private final Map<String, List<Indexed>> indexes = new LinkedHashMap<>();
    private boolean hasPrimaryKey;
    private boolean inOrder;
    private boolean inherited;
    private boolean styled;
    private boolean triggered;

    /** The table's name on the server. */
    public static String remoteName(Table table) {
        Options options = table.declaration().options();
        return options.text("table").or(() -> options.text("table_name")).orElse(table.name());
    }

    /** The spellings to look for. A name that was declared without quotes may be in any case on the server. */
    public static List<String> spellings(Table table) {
        String name = remoteName(table);
        boolean exact = table.declaration().name().quoted()
                || table.declaration().options().find("table_name").isPresent();
        return exact
                ? List.of(name)
                : Stream.of(
                                name,
                                table.declaration().name().text(),
                                name.toLowerCase(Locale.ROOT),
                                name.toUpperCase(Locale.ROOT))
                        .distinct()
                        .toList();
    }

    public void column(String name, RemoteColumn column) {
        columns.put(name, column);
    }

    /** The primary key must come first. */
    public void keyColumn(String key, boolean primary, @Nullable String column) {
        hasPrimaryKey |= primary;
        keys.computeIfAbsent(key, absent -> new ArrayList<>()).add(String.valueOf(column));
    }

    /** @param column null for an expression, or for the start of a column */
    public void indexColumn(String index, @Nullable String column, boolean descending) {
        indexes.computeIfAbsent(index, absent -> new ArrayList<>()).add(new Indexed(column, descending));
    }

    public void inherited(boolean any) {
        inherited = any;
    }

    /** See {@link RemoteTable#styled}. */
    public void styled(boolean any) {
        styled = any;
    }

    public void triggered(boolean any) {
        triggered = any;
    }

    /** A declared column with no {@code column_name} is then the server's column in the same place, whatever its name. */
    public void matchByPosition() {
        inOrder = true;
    }

    public RemoteTable build(Table table, String quotedName, boolean transactional, double rows) {
        Map<Integer, RemoteColumn> byPosition = new HashMap<>();
        Map<String, Integer> positions = new HashMap<>();
        List<String> names = List.copyOf(columns.keySet());
        for (int i = 0; i < table.fields().size(); i++) {
            Table.Field field = table.fields().get(i);
            String wanted = field.declaration()
                    .options()
                    .text("column_name")
                    .orElse(!inOrder ? field.name() : i < names.size() ? names.get(i) : "");
            List<String> matches = columns.containsKey(wanted)
                    ? List.of(wanted)
                    : columns.keySet().stream().filter(wanted::equalsIgnoreCase).toList();
            if (matches.size() == 1) {
                byPosition.put(i, columns.get(matches.get(0)));
                positions.put(matches.get(0), i);
            }
        }
        List<List<Integer>> declaredKeys = keys.values().stream()
                .filter(positions.keySet()::containsAll)
                .map(key -> key.stream()
                        .map(column -> requireNonNull(positions.get(column)))
                        .toList())
                .toList();
        boolean primary = hasPrimaryKey
                && positions.keySet().containsAll(keys.values().iterator().next());
        boolean instantAsText = byPosition.entrySet().stream()
                .anyMatch(column -> column.getValue().type().is(Kind.INSTANT)
                        && table.fields().get(column.getKey()).type().kind().isText());
        return new RemoteTable(
                quotedName,
                Map.copyOf(byPosition),
                declaredKeys,
                primary,
                indexes.values().stream()
                        .map(index -> index.stream()
                                .map(part -> new RemoteTable.IndexPart(
                                        positions.getOrDefault(part.column(), -1), part.descending()))
                                .toList())
                        .toList(),
                inherited,
                styled || instantAsText,
                transactional,
                triggered,
                rows);
    }

    /** The parts of a name that is quoted for a server; none if it is something else. */
    public static List<String> unquoted(String name) {
        return !NAME.matcher(name).matches()
                ? List.of()
                : PART.matcher(name)
                        .results()
                        .limit(name.contains("@") ? 2 : 3)
                        .map(part -> {
                            String mark = part.group().substring(0, 1);
                            return part.group()
                                    .substring(1, part.group().length() - 1)
                                    .replace(mark + mark, mark);
                        })
                        .toList();
    }
}
