package org.fedjdbc.cli;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Token;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes tables where one is due, and elsewhere the columns of the tables that the statement names. */
record NameCompleter(Schema schema, Grammar grammar) implements Completer {
    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "update", "into", "table", "truncate");

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        Jdbc.attempt(
                "complete a name", () -> names(line).forEach(name -> candidates.add(candidate(name, line.word()))));
    }

    /** The editor matches what is displayed, so a name that needs quotes is found without them too. */
    private static Candidate candidate(String name, String typed) {
        String shown = typed.matches(".*[\"`].*") ? name : name.replaceAll("[\"`]", "");
        return new Candidate(name, TablePrinter.printable(shown), null, null, null, null, true);
    }

    private Set<String> names(ParsedLine line) throws SQLException {
        String word = line.word();
        String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
        List<Token> before = Script.tokens(line.line().substring(0, line.cursor() - word.length()), grammar);
        boolean tableIsDue = line.line().stripLeading().startsWith("\\")
                || (!before.isEmpty()
                        && BEFORE_TABLE.contains(before.get(before.size() - 1).key()));
        Set<String> names = new TreeSet<>();
        List<Schema.Entry> named = tableIsDue ? List.of() : tablesNamed(Script.tokens(line.line(), grammar), qualifier);
        for (Schema.Entry table : named) {
            for (String column : schema.columnNames(table)) {
                names.add(qualifier + schema.spell(column));
            }
        }
        if (named.isEmpty() || (qualifier.isEmpty() && names.stream().noneMatch(name -> startsWith(name, word)))) {
            for (Schema.Entry table : schema.tables()) {
                names.add(schema.spell(table, !qualifier.isEmpty()));
            }
        }
        return names;
    }

    private static boolean startsWith(String name, String start) {
        return name.regionMatches(true, 0, start, 0, start.length());
    }

    /** With a qualifier, only the tables of that name or alias. */
    private List<Schema.Entry> tablesNamed(List<Token> tokens, String qualifier) throws SQLException {
        String wanted = qualifier.replaceAll("[\"`]|\\.$", "").replaceFirst(".*\\.", "");
        List<Schema.Entry> named = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            int alias = i + (i + 1 < tokens.size() && tokens.get(i + 1).is("as") ? 2 : 1);
            if (tokens.get(i).isName()
                    && (wanted.isEmpty()
                            || tokens.get(i).text().equalsIgnoreCase(wanted)
                            || (alias < tokens.size()
                                    && tokens.get(alias).text().equalsIgnoreCase(wanted)))) {
                String owner =
                        i >= 2 && tokens.get(i - 1).is(".") ? tokens.get(i - 2).text() : null;
                schema.find(owner, tokens.get(i).text()).ifPresent(named::add);
            }
        }
        return named;
    }
}
