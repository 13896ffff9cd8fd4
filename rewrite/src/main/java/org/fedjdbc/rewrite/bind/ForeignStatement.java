package org.fedjdbc.rewrite.bind;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.CommonTables;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Inheritance;
import org.fedjdbc.rewrite.syntax.Minus;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.QueryParser;
import org.fedjdbc.rewrite.syntax.Reference;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.RoutineCall;
import org.fedjdbc.rewrite.syntax.SelectItems;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.fedjdbc.rewrite.syntax.TableMentions;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.syntax.TableMentions.Role;
import org.fedjdbc.rewrite.syntax.TableShorthand;
import org.fedjdbc.rewrite.syntax.Template;
import org.fedjdbc.rewrite.syntax.Token;
import org.fedjdbc.rewrite.syntax.Write;
import org.fedjdbc.rewrite.syntax.WriteParser;
import org.jspecify.annotations.Nullable;

/** A statement that names foreign tables. */
public final class ForeignStatement {
    public enum Verb {
        READ,
        /** It changes a table, which may be the home's. */
        WRITE,
        TRUNCATE,
        ANALYZE,
        EXPLAIN,
        /** Of a routine on a server. */
        CALL
    }

    /** Each mention costs a remote query and a stand-in. */
    public static final int MAX_TABLES = 500;

    private static final Set<String> READS =
            Set.of("select", "with", "values", "table", "from", "(", "pivot", "unpivot", "summarize");
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge", "replace");
    private static final Pattern CREATE_TABLE =
            Pattern.compile("create (or replace )?((global|local|temp|temporary|unlogged) )*table .*");

    private final Source source;

    /** As the user wrote it, before it was put more plainly. */
    private final Source written;

    private final ForeignTables tables;
    private final Map<Mention, Table> foreign;
    private final List<Table> mentioned;
    private final List<Server> servers;
    private final boolean namesHomeTables;
    private final @Nullable Query query;
    private final @Nullable Template template;
    private final @Nullable Write write;
    private final @Nullable RoutineCall call;
    private @Nullable Verb verb;
    private @Nullable Set<Reference> references;

    private ForeignStatement(
            Source source,
            Source written,
            ForeignTables tables,
            Map<Mention, Table> foreign,
            boolean namesHomeTables,
            @Nullable RoutineCall call) {
        this.call = call;
        this.source = source;
        this.written = written;
        this.tables = tables;
        this.foreign = foreign;
        this.mentioned = List.copyOf(foreign.values());
        this.servers = mentioned.stream().map(Table::server).distinct().toList();
        this.namesHomeTables = namesHomeTables;
        this.query = QueryParser.parse(source).orElse(null);
        this.template = query == null ? null : Template.of(source, query).orElse(null);
        this.write = query != null ? null : WriteParser.parse(source).orElse(null);
    }

    /** Nothing if the statement names no foreign table, and so belongs to the home alone. */
    public static Optional<ForeignStatement> find(String sql, ForeignTables tables, UndeclaredTables undeclared) {
        return find(sql, tables, mention -> tables.find(mention, undeclared));
    }

    /** Another wording of this statement, in which each name means what it does here. */
    public Optional<ForeignStatement> reworded(String sql) {
        return find(
                sql,
                tables,
                mention -> foreign.entrySet().stream()
                        .filter(known -> known.getKey().name().equals(mention.name())
                                && Objects.equals(known.getKey().server(), mention.server()))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    /** This statement, with some of its tables in place of others. */
    public ForeignStatement rerouted(Map<Table, Table> replacements) {
        Map<Mention, Table> others = new LinkedHashMap<>(foreign);
        others.replaceAll((mention, table) -> replacements.getOrDefault(table, table));
        return new ForeignStatement(source, written, tables, others, namesHomeTables, call);
    }

    private static Optional<ForeignStatement> find(
            String sql, ForeignTables tables, Function<Mention, Optional<Table>> meaning) {
        Source source = new Source(sql, tables.home().grammar());
        return find(source, source, tables, meaning);
    }

    private static Optional<ForeignStatement> find(
            Source source, Source written, ForeignTables tables, Function<Mention, Optional<Table>> meaning) {
        HomeDialect home = tables.home();
        RoutineCall call = RoutineCall.parse(source).orElse(null);
        if (call != null) {
            return tables.linkedServer(call.server())
                    .map(server -> new ForeignStatement(source, written, tables, Map.of(), false, call));
        }
        Map<Mention, Table> foreign = new LinkedHashMap<>();
        TableMentions found = TableMentions.in(source, home::isSameCommonTable);
        List<Mention> mentions = found.mentions();
        mentions.forEach(mention ->
                meaning.apply(mention).ifPresent(table -> foreign.put(mention, tables.seenBy(source, mention, table))));
        if (foreign.isEmpty()) {
            return Optional.empty();
        }
        source.checkLimits();
        if (foreign.size() > MAX_TABLES) {
            throw new Refusal(
                    SqlState.LIMIT_EXCEEDED,
                    "A statement may name foreign tables at most " + MAX_TABLES + " times. Split it up.");
        }
        Optional<String> plainer = Minus.asExcept(source)
                .or(() -> Inheritance.plainly(source, mentions))
                .or(() -> TableShorthand.asSelect(source))
                .or(() -> Namesakes.tellApart(source, found, tables, foreign));
        if (plainer.isPresent()) {
            return find(new Source(plainer.get(), home.grammar()), written, tables, meaning);
        }
        MentionRules.check(source, foreign, home);
        return Optional.of(
                new ForeignStatement(source, written, tables, foreign, mentions.size() > foreign.size(), null));
    }

    public Source source() {
        return source;
    }

    /** As the user wrote it. */
    public String text() {
        return written.text();
    }

    /** For the select items whose text will not reach the home as it was written: the labels that it would have given them. */
    public Map<Span, String> labels(Facts facts) {
        List<Span> items = SelectItems.unlabelled(source);
        List<Span> originals = source == written ? items : SelectItems.unlabelled(written);
        // A reader of a WITH query may be pointed at a copy.
        List<Span> rewritten = Stream.concat(
                        foreign.keySet().stream().map(Mention::span),
                        CommonTables.in(source, home()::isSameCommonTable).stream()
                                .flatMap(definition -> definition.readers().stream())
                                .map(token -> source.token(token).span()))
                .toList();
        Map<Span, String> labels = new HashMap<>();
        for (int i = 0; i < items.size() && items.size() == originals.size(); i++) {
            Span item = items.get(i);
            String original = originals.get(i).of(written.text());
            if (!original.equals(item.of(source.text())) || rewritten.stream().anyMatch(item::covers)) {
                facts.labelOf(original).ifPresent(label -> labels.put(item, label));
            }
        }
        return labels;
    }

    public HomeDialect home() {
        return tables.home();
    }

    public ForeignTables tables() {
        return tables;
    }

    public Map<Mention, Table> mentions() {
        return Collections.unmodifiableMap(foreign);
    }

    /** The table of each mention. */
    public List<Table> mentioned() {
        return mentioned;
    }

    public List<Server> servers() {
        return servers;
    }

    public boolean namesHomeTables() {
        return namesHomeTables;
    }

    public Set<Reference> references() {
        Set<Reference> known = references;
        if (known == null) {
            known = Set.copyOf(Reference.in(source));
            references = known;
        }
        return known;
    }

    public Optional<Query> query() {
        return Optional.ofNullable(query);
    }

    public Optional<Template> template() {
        return Optional.ofNullable(template);
    }

    public Optional<Write> write() {
        return Optional.ofNullable(write);
    }

    public Optional<RoutineCall> call() {
        return Optional.ofNullable(call);
    }

    /** Refuses a statement that cannot be run on foreign tables. */
    public Verb verb() {
        Verb known = verb;
        if (known == null) {
            known = query != null ? Verb.READ : call != null ? Verb.CALL : classify();
            verb = known;
        }
        return known;
    }

    private Verb classify() {
        List<Token> tokens = source.tokens();
        List<Token> starts = IntStream.range(0, tokens.size() - 1)
                .filter(i ->
                        !tokens.get(i).is(";") && (i == 0 || tokens.get(i - 1).is(";")))
                .mapToObj(tokens::get)
                .toList();
        Token first = starts.get(0);
        boolean writes = IntStream.range(0, tokens.size())
                .anyMatch(i -> tokens.get(i).is("into")
                        || (WRITES.contains(tokens.get(i).key())
                                && !source.token(i + 1).is("(")
                                && (source.token(i - 1).is("(")
                                        || source.token(i - 1).is(")"))));
        if (starts.stream().allMatch(start -> READS.contains(start.key())) && !writes) {
            requireOnlyRead();
            return Verb.READ;
        }
        if (starts.size() > 1) {
            throw Refusal.unsupported(
                    "Statements that involve foreign table \"%s\" must be run one at a time, unless all are queries."
                            .formatted(anyTable()));
        }
        boolean onlyTargets = foreign.keySet().stream().allMatch(mention -> mention.role() == Role.TARGET);
        if (first.is("explain") && (!onlyTargets || tokens.stream().anyMatch(token -> WRITES.contains(token.key())))) {
            return Verb.EXPLAIN;
        }
        if (onlyTargets && (first.is("truncate") || first.is("analyze") || first.is("analyse"))) {
            if (namesHomeTables) {
                throw Refusal.unsupported(first.text().toUpperCase(Locale.ROOT)
                        + " takes either home tables or foreign tables. Use two statements.");
            }
            return first.is("truncate") ? Verb.TRUNCATE : Verb.ANALYZE;
        }
        boolean createsTable = CREATE_TABLE
                        .matcher(Command.in(source.text(), source.grammar())
                                .get(0)
                                .modes())
                        .matches()
                && foreign.keySet().stream().noneMatch(mention -> mention.role() == Role.TARGET);
        boolean computes = source.grammar().has(Grammar.Feature.MYSQL_TOKENS)
                && (first.is("do")
                        || first.is("call")
                        || (first.is("set") && !source.token(1).is("statement")));
        if (WRITES.contains(first.key()) || READS.contains(first.key()) || createsTable || computes) {
            return Verb.WRITE;
        }
        throw Refusal.unsupported(
                "%s cannot be used with foreign table \"%s\". Change the table on its own server, and its definition in the catalog file."
                        .formatted(first.text().toUpperCase(Locale.ROOT), anyTable()));
    }

    /** For a statement whose structure is not understood, which can run only on copies of whole tables. */
    public void requireOnlyRead() {
        List<Token> tokens = source.tokens();
        if (MentionRules.changesAnyJoinedTable(source)
                || foreign.keySet().stream().anyMatch(mention -> mention.role() == Role.TARGET)) {
            throw Refusal.unsupported(
                    "This write involves foreign table \"%s\", and its syntax is not understood. Check it for mistakes, or write it more plainly."
                            .formatted(anyTable()));
        }
        if (IntStream.range(0, tokens.size())
                .anyMatch(i -> (tokens.get(i).is("for")
                                && Set.of("update", "share", "no", "key")
                                        .contains(source.token(i + 1).key()))
                        || (tokens.get(i).is("lock") && source.token(i + 1).is("in")))) {
            throw Refusal.unsupported(
                    "Rows of foreign table \"%s\" cannot be locked by a statement whose syntax is not understood. Write it more plainly."
                            .formatted(anyTable()));
        }
    }

    private Table anyTable() {
        return foreign.values().iterator().next();
    }
}
