package org.fedjdbc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.catalog.TextFiles;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Lexer;
import org.fedjdbc.rewrite.syntax.Token;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The SQL to run: an argument, or a file. */
final class Script {
    @Parameters(paramLabel = "SQL", description = "One or more statements, separated by semicolons.")
    private @Nullable String sql;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "A UTF-8 file of statements.")
    private @Nullable Path file;

    List<String> statements(String homeUrl) {
        return split(file != null ? TextFiles.read(file) : requireNonNull(sql), grammar(homeUrl));
    }

    static Grammar grammar(String homeUrl) {
        return BuiltInConnectors.ALL.assumedHome(homeUrl).grammar();
    }

    /** Reads a stream as a file would be read. */
    static String read(InputStream in) throws IOException, SQLException {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(in.readAllBytes()))
                    .toString()
                    .replaceFirst("^\uFEFF", "")
                    .replaceAll("\r\n?", "\n");
        } catch (CharacterCodingException e) {
            throw new SQLException("Standard input is not UTF-8 text.", e);
        }
    }

    static List<Token> tokens(String text, Grammar grammar) {
        return Stream.generate(new Lexer(text, grammar)::next)
                .takeWhile(token -> token.kind() != Token.Kind.END)
                .toList();
    }

    static List<String> split(String text, Grammar grammar) {
        Lexer lexer = new Lexer(text, grammar);
        List<String> statements = new ArrayList<>();
        Token first = null;
        for (boolean more = true; more; ) {
            Token token = lexer.next();
            more = token.kind() != Token.Kind.END;
            if (more && !token.is(";")) {
                first = first == null ? token : first;
            } else if (first != null) {
                statements.add(text.substring(first.start(), token.start()).strip());
                first = null;
            }
        }
        return statements;
    }
}
