package org.fedjdbc.catalog;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.OptionRules.Level;

/** IMPORT FOREIGN SCHEMA. */
final class ImportDefinition extends Definition.Dependent {
    // Positions in IMPORT FOREIGN SCHEMA remote {LIMIT TO | EXCEPT} (...).
    private static final int REMOTE_SCHEMA = 3;
    private static final int FILTER = 4;

    private final Name into;

    /** @param words at the remote schema */
    ImportDefinition(List<Word> statement, Words words) {
        super(statement);
        words.name("the remote schema");
        if (words.accept("LIMIT", "TO") || words.accept("EXCEPT")) {
            words.expect("(");
            do {
                words.name("a table name");
            } while (words.accept(","));
            words.expect(")");
        } else if (!words.at("FROM")) {
            throw words.expected("LIMIT TO", "EXCEPT", "FROM");
        }
        words.expect("FROM", "SERVER");
        words.name("a server name");
        words.expect("INTO");
        into = words.name("a schema name");
        OptionClause.readLast(words);
    }

    @Override
    int serverPosition() {
        return super.serverPosition() - 2;
    }

    Name into() {
        return into;
    }

    /** Whether it brings this table, provided that the server has it. */
    boolean covers(TableName table) {
        return into.folded().equals(table.foldedSchema())
                && limits() == listing(table).isPresent();
    }

    /** Leaves out a table that it covers. Says whether any are left. */
    boolean leaveOut(TableName table, Word name) {
        if (limits()) {
            if (listed().size() == 1) {
                return false;
            }
            wording.removeItem(listing(table).orElseThrow());
        } else if (listed().isEmpty()) {
            wording.addList(WordSpan.before(FILTER), "EXCEPT", List.of(name));
        } else {
            wording.addItem(FILTER + 1, List.of(name));
        }
        return true;
    }

    SchemaImport build(Server server, OptionReader reader) {
        server.wrapper().whyNoImport().ifPresent(reason -> {
            throw wording.get(0).location().error("Server \"%s\" %s".formatted(server, reason));
        });
        List<Name> names =
                listed().stream().map(item -> wording.get(item.from()).asName()).toList();
        Word remote = wording.get(REMOTE_SCHEMA);
        return new SchemaImport(
                remote.asName(),
                limits() ? names : List.of(),
                limits() ? List.of() : names,
                server,
                into,
                options(reader, server.wrapper(), Level.IMPORT),
                remote.location());
    }

    private boolean limits() {
        return wording.get(FILTER).is("LIMIT");
    }

    private List<WordSpan> listed() {
        return wording.get(FILTER).is("FROM") ? List.of() : wording.items(FILTER + (limits() ? 2 : 1));
    }

    private Optional<WordSpan> listing(TableName table) {
        return listed().stream()
                .filter(item -> wording.get(item.from())
                        .asName()
                        .folded()
                        .equals(table.name().folded()))
                .findFirst();
    }

    @Override
    public String toString() {
        return "the import at " + wording.get(0).location();
    }
}
