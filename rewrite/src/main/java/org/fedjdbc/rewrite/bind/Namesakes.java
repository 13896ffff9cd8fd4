package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.QueryBlocks;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.TableMentions;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.syntax.TableMentions.Role;
import org.jspecify.annotations.Nullable;

/**
 * Takes schemas out of the names of columns, since a stand-in has no schema and the binder knows a table by one name.
 * Where only their schemas tell two tables apart, the foreign one gets an alias. It works on tokens, and so on every statement.
 *
 * <pre>
 * FROM crm.customer, customer WHERE crm.customer.id = public.customer.id
 * FROM crm.customer AS fed_t1, customer WHERE fed_t1.id = public.customer.id
 * </pre>
 */
public final class Namesakes {
    /** The schema of what no schema can name, such as a subquery. */
    private static final String NONE = "\0";

    private static final Set<String> TAKE_NO_ALIAS = Set.of("truncate", "analyze", "analyse");

    /** @param at the token that gives it its name */
    private record Item(int at, String schema, @Nullable Mention mention) {}

    private final Source source;
    private final ForeignTables tables;
    private final HomeDialect home;
    private final Map<Mention, Table> foreign;
    private final QueryBlocks blocks;
    private final BitSet inNames = new BitSet();
    private final Map<Span, String> edits = new TreeMap<>(Comparator.comparingInt(Span::start));
    private int aliases;

    private Namesakes(Source source, ForeignTables tables, Map<Mention, Table> foreign) {
        this.source = source;
        this.tables = tables;
        this.home = tables.home();
        this.foreign = foreign;
        this.blocks = new QueryBlocks(source);
    }

    /** Nothing if the statement can stay as it is. */
    public static Optional<String> tellApart(
            Source source, TableMentions found, ForeignTables tables, Map<Mention, Table> foreign) {
        Namesakes namesakes = new Namesakes(source, tables, foreign);
        Map<String, List<Item>> items = namesakes.items(found);
        Map<String, List<Integer>> uses = IntStream.range(0, source.tokens().size())
                .filter(i -> source.token(i).isName() && !namesakes.inNames.get(i))
                .boxed()
                .collect(Collectors.groupingBy(namesakes::nameAt));
        items.forEach((name, same) -> namesakes.settle(name, same, uses.getOrDefault(name, List.of())));
        return namesakes.edits.isEmpty() ? Optional.empty() : Optional.of(source.edited(namesakes.edits));
    }

    private Map<String, List<Item>> items(TableMentions found) {
        List<Item> items = new ArrayList<>();
        for (Mention mention : found.mentions()) {
            boolean aliased = source.aliasAt(mention.next()).isPresent();
            String schema = aliased && !home.has(Trait.ALIASES_HAVE_SCHEMAS) ? NONE : schemaOf(mention);
            if (!TAKE_NO_ALIAS.contains(source.token(0).key())) {
                items.add(new Item(mention.knownAt(source), schema, mention));
            }
            inNames.set(mention.first(), mention.next());
        }
        found.otherItems().forEach(at -> items.add(new Item(at, NONE, null)));
        items.forEach(item -> inNames.set(item.at()));
        return items.stream()
                .collect(Collectors.groupingBy(item -> nameAt(item.at()), LinkedHashMap::new, Collectors.toList()));
    }

    private String nameAt(int index) {
        return home.foldTable(source.token(index).name());
    }

    private String schemaOf(Mention mention) {
        List<Name> name = mention.name();
        Table table = foreign.get(mention);
        Name schema = table != null && table.declaration().schema() != null
                ? table.declaration().schema()
                : table == null && name.size() > 1 ? name.get(name.size() - 2) : null;
        return schema != null ? home.foldTable(schema) : currentSchema();
    }

    private String currentSchema() {
        return home.searchPath().stream().findFirst().orElse("");
    }

    /** Of {@code schema.table} at this use. A table that is declared without a schema may be reached by two. */
    private String schemaBefore(int use) {
        String schema = nameAt(use - 2);
        return tables.declaredIn(schema, nameAt(use))
                        .filter(table -> table.declaration().schema() == null)
                        .isPresent()
                ? currentSchema()
                : schema;
    }

    private boolean hasSchema(int use) {
        return source.token(use - 1).is(".") && source.token(use - 2).isName() && namesTable(use);
    }

    /** MySQL also lists the tables to delete from before it names them in FROM. */
    private boolean namesTable(int use) {
        return source.token(use + 1).is(".")
                || (source.token(0).is("delete")
                        && source.tokens().subList(0, use).stream().noneMatch(token -> token.is("from")));
    }

    private void settle(String name, List<Item> items, List<Integer> uses) {
        Set<String> schemas = schemas(items, item -> true);
        Set<String> foreignSchemas = schemas(items, item -> foreign.containsKey(item.mention()));
        if (foreignSchemas.isEmpty()) {
            return;
        }
        List<Integer> qualified = uses.stream().filter(this::hasSchema).toList();
        Map<String, String> renamed = new HashMap<>();
        if (schemas.size() > 1 && (!qualified.isEmpty() || shareABlock(items))) {
            // Not all of MySQL's writes take an alias. Elsewhere only the home knows the schemas of its own tables.
            Set<String> targets = schemas(
                    items,
                    item -> foreign.containsKey(item.mention())
                            && requireNonNull(item.mention()).role() == Role.TARGET);
            boolean keepsTarget = home.has(Trait.ALIASES_HAVE_SCHEMAS) && !targets.isEmpty() && !schemas.contains(NONE);
            (keepsTarget ? schemas : foreignSchemas)
                    .stream()
                            .filter(schema -> !schema.equals(NONE)
                                    && !(keepsTarget
                                            && schema.equals(targets.iterator().next())))
                            .forEach(schema -> renamed.put(schema, freshAlias()));
            items.forEach(
                    item -> Optional.ofNullable(renamed.get(item.schema())).ifPresent(alias -> rename(item, alias)));
            uses.stream()
                    .filter(use -> !source.token(use - 1).is("."))
                    .forEach(use -> follow(name, use, items, renamed));
        }
        for (int use : qualified) {
            Span table = source.token(use).span();
            String schema = schemaBefore(use);
            if (foreignSchemas.contains(schema) || renamed.containsKey(schema)) {
                edits.put(
                        source.token(source.token(use - 3).is(".") ? use - 4 : use - 2)
                                .span()
                                .to(table),
                        renamed.getOrDefault(schema, table.of(source.text())));
            } else if (home.has(Trait.SUBQUERIES_HAVE_ANY_SCHEMA)
                    && !schemas.contains(schema)
                    && !schemas.contains(NONE)) {
                // A stand-in would answer to the wrong schema. As one name, the two fail as they should.
                edits.put(source.token(use - 2).span().to(table), home.quote(schema + "." + name));
            }
        }
    }

    private static Set<String> schemas(List<Item> items, Predicate<Item> which) {
        return items.stream().filter(which).map(Item::schema).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private boolean shareABlock(List<Item> items) {
        Map<Integer, String> seen = new HashMap<>();
        return items.stream()
                .filter(item -> !item.schema().equals(NONE))
                .anyMatch(item -> !seen.computeIfAbsent(blocks.of(item.at()), block -> item.schema())
                        .equals(item.schema()));
    }

    private String freshAlias() {
        String alias = "fed_t" + ++aliases;
        return source.hasName(alias) ? freshAlias() : alias;
    }

    private void rename(Item item, String alias) {
        Mention mention = requireNonNull(item.mention());
        if (item.at() >= mention.next()) {
            edits.put(source.token(item.at()).span(), alias);
        } else {
            int last = source.token(mention.next()).is("*") ? mention.next() : mention.next() - 1;
            edits.put(Span.at(source.token(last).end()), " AS " + alias);
        }
    }

    /** A use without a schema must go on meaning the table that it did. */
    private void follow(String name, int use, List<Item> items, Map<String, String> renamed) {
        List<Set<String>> visible = blocks.around(use).stream()
                .map(block -> items.stream()
                        .filter(item -> blocks.of(item.at()) == block)
                        .map(Item::schema)
                        .collect(Collectors.toSet()))
                .toList();
        // Tokens do not tell which of the blocks further out a subquery can see.
        Set<String> meant = !visible.get(0).isEmpty()
                ? visible.get(0)
                : visible.stream().flatMap(Set::stream).collect(Collectors.toSet());
        if (meant.stream().noneMatch(renamed::containsKey) || (!namesTable(use) && isColumnOrLabel(name, use, items))) {
            return;
        }
        if (meant.size() > 1 || !namesTable(use)) {
            throw Refusal.unsupported(
                    "The name %s stands for tables of several schemas in this statement. Give each an alias."
                            .formatted(source.token(use).name()));
        }
        edits.put(
                source.token(use).span(),
                requireNonNull(renamed.get(meant.iterator().next())));
    }

    private boolean isColumnOrLabel(String name, int use, List<Item> items) {
        return source.token(use - 1).is("as")
                || items.stream()
                        .flatMap(item -> Stream.ofNullable(foreign.get(item.mention())))
                        .flatMap(table -> table.fields().stream())
                        .anyMatch(field -> field.key().equalsIgnoreCase(name));
    }
}
