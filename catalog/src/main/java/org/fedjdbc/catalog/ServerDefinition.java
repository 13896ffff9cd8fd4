package org.fedjdbc.catalog;

import java.util.List;
import org.fedjdbc.catalog.OptionRules.Level;

/** CREATE SERVER. */
final class ServerDefinition extends Definition {
    private final int namePosition;
    private final Wrapper wrapper;

    /** @param words at the server's name */
    ServerDefinition(List<Word> statement, Words words, Wrappers wrappers) {
        super(statement);
        namePosition = words.position();
        words.name("a server name");
        while (words.acceptAny("TYPE", "VERSION")) {
            words.next();
        }
        words.expect("FOREIGN", "DATA", "WRAPPER");
        wrapper = wrappers.get(words.nameWord("a wrapper name"));
        OptionClause.readLast(words);
    }

    String name() {
        return wording.get(namePosition).asName().folded();
    }

    Wrapper wrapper() {
        return wrapper;
    }

    void rename(Word name) {
        wording.replace(WordSpan.of(namePosition), List.of(name));
    }

    Server build(OptionReader reader) {
        Options options = options(reader, wrapper, Level.SERVER);
        PushdownList pushdownList =
                options.find("pushdown_config").map(PushdownList::read).orElse(null);
        Server server = new Server(
                name(),
                wrapper,
                options,
                pushdownList,
                wording.get(namePosition).location());
        wrapper.check(server);
        return server;
    }

    @Override
    public String toString() {
        return "server \"" + name() + "\"";
    }
}
