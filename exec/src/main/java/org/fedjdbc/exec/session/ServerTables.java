package org.fedjdbc.exec.session;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.Fact;
import org.fedjdbc.exec.cache.HomeTableFact;
import org.fedjdbc.exec.catalog.Imports;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.schema.Declarations;
import org.fedjdbc.exec.schema.Selection;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.bind.ForeignTables;
import org.fedjdbc.rewrite.bind.UndeclaredTables;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** Finds imported and linked tables for one session, and asks their servers what is not yet known. */
public final class ServerTables implements UndeclaredTables {
    private record ImportedTables(SchemaImport from) implements Fact<Map<String, Table>> {}

    private final Session session;
    private final Duration timeout;

    /** @param timeout for each question to a server; zero for none */
    public ServerTables(Session session, Duration timeout) {
        this.session = session;
        this.timeout = timeout;
    }

    @Override
    public Optional<Table> imported(SchemaImport from, Name name) {
        return Jdbc.unchecked(() -> {
            HomeDialect home = home();
            if (!Selection.mayInclude(from, name, home)) {
                return Optional.empty();
            }
            if (session.atHome().imports().selection(from).isEmpty() && staysAtHome(from, name)) {
                return Optional.empty();
            }
            Selection selection = session.atHome().imports().selection(from).orElse(null);
            Predicate<Selection> lacks = known ->
                    known.missing(from).stream().anyMatch(each -> each.text().equalsIgnoreCase(name.text()));
            if (selection == null || lacks.test(selection)) {
                selection = list(from, name);
            }
            String local = selection.keyOf(name, from.server(), home, () -> isAtHome(from.into(), name));
            String remoteName = selection.remoteNames().get(local);
            if (remoteName == null && !lacks.test(selection)) {
                return Optional.empty();
            }
            // A name in LIMIT TO is a foreign table's even while the server lacks it.
            String schema = selection.schema();
            return Optional.of(table(
                    key(from, local),
                    from.options(),
                    from.into(),
                    connection -> find(
                                    Dictionary.of(from),
                                    connection,
                                    schema,
                                    Stream.ofNullable(remoteName).toList())
                            .orElseThrow(() -> missing(
                                    from.server(), schema, name, "See the import at " + from.location() + "."))));
        });
    }

    /** A home table must not depend on a server, which is asked only so that a clash of names can be refused. */
    private boolean staysAtHome(SchemaImport from, Name name) throws SQLException {
        HiddenTables hidden = new HiddenTables(session);
        return from.limitTo().isEmpty()
                && !hidden.areAllowed()
                && hidden.hasRowsAtHome(from.into(), name)
                && !session.atHome().imports().listSoon(from, home());
    }

    private Selection list(SchemaImport from, Name wanted) throws SQLException {
        try {
            return list(from);
        } catch (SQLException e) {
            if (!from.limitTo().isEmpty() || e instanceof SQLTimeoutException) {
                throw e;
            }
            throw new SQLException(
                    "%s Only that server can tell whether \"%s\" is one of the tables imported at %s."
                            .formatted(e.getMessage(), wanted, from.location()),
                    e.getSQLState(),
                    e.getErrorCode(),
                    e.getCause());
        }
    }

    /** Asks the server now which tables the import brings. */
    public Selection list(SchemaImport from) throws SQLException {
        HomeDialect home = home();
        Selection selection = ask(from.server(), connection -> Selection.read(from, connection, home));
        session.atHome().imports().listed(from, selection, home);
        return selection;
    }

    @Override
    public Table linked(Server server, List<Name> name) {
        if (name.size() > 2) {
            throw Refusal.unsupported("Write a link as table@%s or schema.table@%1$s.".formatted(server));
        }
        Options none = new Options(Map.of());
        Dictionary dictionary = Dictionary.of(server, none);
        Name last = name.get(name.size() - 1);
        return Jdbc.unchecked(() -> table(new Imports.Key(server, null, name), none, null, connection -> {
            String schema = name.size() == 2
                    ? Selection.schema(server, dictionary, name.get(0), connection)
                    : dictionary
                            .currentSchema(connection)
                            .orElseThrow(() -> SqlState.REMOTE_TABLE_MISSING.exception(
                                    "Server \"%s\" has no default schema. Write schema.%s@%1$s."
                                            .formatted(server, last)));
            Optional<RemoteRelation> found = find(dictionary, connection, schema, dictionary.spellings(last));
            Optional<Map.Entry<String, String>> target = found.isPresent()
                    ? Optional.empty()
                    : dictionary.synonym(
                            connection, schema, dictionary.spellings(last).get(0), name.size() == 1);
            if (target.isPresent()) {
                found = find(
                        dictionary,
                        connection,
                        target.get().getKey(),
                        List.of(target.get().getValue()));
            }
            return found.orElseThrow(
                    () -> missing(server, schema, last, "Check its name, or write its schema before it."));
        }));
    }

    private static Optional<RemoteRelation> find(
            Dictionary dictionary, Connection connection, String schema, List<String> spellings) throws SQLException {
        for (String spelling : spellings) {
            for (RemoteRelation relation : dictionary.describe(connection, schema, spelling)) {
                if (relation.name().equals(spelling)) {
                    return Optional.of(relation);
                }
            }
        }
        return Optional.empty();
    }

    private static SQLException missing(Server server, String schema, Name table, String hint) {
        return SqlState.REMOTE_TABLE_MISSING.exception(
                "Server \"%s\" has no table \"%s\" in schema \"%s\" that its user mapping may see. %s"
                        .formatted(server, table, schema, hint));
    }

    @Override
    public boolean isAtHome(Name schema, Name name) {
        List<Name> qualified = List.of(schema, name);
        return Jdbc.unchecked(() -> session.factCache()
                .fact(new HomeTableFact(qualified), () -> session.home().table(session.connection(), home(), qualified))
                .isPresent());
    }

    private Table table(
            Imports.Key key, Options options, @Nullable Name into, Jdbc.OnConnection<RemoteRelation> describe)
            throws SQLException {
        Optional<Table> known = session.atHome().imports().current(key);
        if (known.isPresent()) {
            return known.get();
        }
        RemoteRelation relation = ask(key.server(), describe);
        // A linked table is known by its own schema.
        Name schema = into != null || relation.schema().isEmpty() ? into : new Name(relation.schema(), true);
        return remember(
                key,
                new Declarations(
                                key.server(),
                                options,
                                home(),
                                session.federation().connector().importedTypes(home(), session.connection()))
                        .declare(relation, schema));
    }

    private Table remember(Imports.Key key, String ddl) throws SQLException {
        return session.atHome().imports().described(key, ddl, () -> {
            Catalog catalog = session.federation().catalog();
            List<ForeignTable> declared = catalog.parseTables("the tables of server " + key.server(), ddl);
            HomeDialect home = home();
            try {
                return ForeignTables.resolve(declared.get(0), home);
            } catch (CatalogException e) {
                // A dialect knows only the collations that its catalog names.
                return ForeignTables.resolve(
                        declared.get(0),
                        session.home()
                                .dialect(
                                        session.connection(),
                                        new Catalog(catalog.servers(), List.of(), declared, List.of())));
            }
        });
    }

    /** The statements that would declare an import's tables one by one, by each table's folded name. */
    public Map<String, String> declarations(SchemaImport from, Selection selection, @Nullable Name into)
            throws SQLException {
        return Jdbc.checked(() -> {
            HomeDialect home = home();
            Map<String, RemoteRelation> relations = new HashMap<>();
            ask(from.server(), connection -> Dictionary.of(from).describe(connection, selection.schema(), null))
                    .forEach(relation -> relations.put(relation.name(), relation));
            Declarations writer = new Declarations(
                    from.server(),
                    from.options(),
                    home,
                    session.federation().connector().importedTypes(home, session.connection()));
            Map<String, String> statements = new LinkedHashMap<>();
            for (Map.Entry<String, String> name : selection.remoteNames().entrySet()) {
                RemoteRelation relation = relations.get(name.getValue());
                if (relation != null) {
                    statements.put(name.getKey(), writer.declare(relation, into));
                }
            }
            return statements;
        });
    }

    /**
     * Every foreign table that a name can reach: the declared ones, and then the imported ones.
     *
     * @param unreachable is told of each import whose tables are left out, because its server could not describe them
     */
    public List<Table> all(BiConsumer<SchemaImport, SQLException> unreachable) throws SQLException {
        ForeignTables declared = session.factCache().tables();
        List<Table> all = new ArrayList<>(declared.all());
        Set<List<String>> taken = new HashSet<>();
        for (SchemaImport from : session.federation().catalog().imports()) {
            String schema = declared.home().foldTable(from.into());
            try {
                session.factCache()
                        .fact(new ImportedTables(from), () -> Jdbc.checked(() -> tables(from)))
                        .forEach((name, table) -> {
                            if (declared.declaredIn(schema, name).isEmpty() && taken.add(List.of(schema, name))) {
                                all.add(table);
                            }
                        });
            } catch (SQLException e) {
                unreachable.accept(from, e);
            }
        }
        return all;
    }

    private Map<String, Table> tables(SchemaImport from) throws SQLException {
        Map<String, Table> tables = new LinkedHashMap<>();
        for (Map.Entry<String, String> ddl :
                declarations(from, list(from), from.into()).entrySet()) {
            tables.put(ddl.getKey(), remember(key(from, ddl.getKey()), ddl.getValue()));
        }
        return tables;
    }

    private static Imports.Key key(SchemaImport from, String foldedName) {
        return new Imports.Key(from.server(), from.location(), List.of(new Name(foldedName, true)));
    }

    /** Looks at a server's dictionary, outside any statement. */
    public <T> T ask(Server server, Jdbc.OnConnection<T> question) throws SQLException {
        return session.inspect(server, new Execution(timeout), question);
    }

    private HomeDialect home() throws SQLException {
        return session.factCache().tables().home();
    }
}
