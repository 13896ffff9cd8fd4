package org.fedjdbc.exec.write;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.remote.Need;
import org.fedjdbc.exec.remote.RemoteUpdate;
import org.fedjdbc.exec.run.LiveFacts;
import org.fedjdbc.exec.run.Outcome;
import org.fedjdbc.exec.run.Request;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.TableMentions;

/** TRUNCATE of foreign tables. */
public final class Truncation {
    private Truncation() {}

    public static Outcome run(Session session, Request request) throws SQLException {
        ForeignStatement statement = request.statement();
        Source source = statement.source();
        LiveFacts facts = new LiveFacts(session, request);
        List<Destination> tables = statement.mentions().entrySet().stream()
                .map(named -> Destination.of(named.getValue(), facts, statement.home(), "truncatable")
                        .only(named.getKey().only()))
                .distinct()
                .toList();
        int end = statement.mentions().keySet().stream()
                .mapToInt(TableMentions.Mention::next)
                .max()
                .orElseThrow();
        String options = source.tokens().stream()
                .skip(end)
                .map(token -> token.text().toLowerCase(Locale.ROOT))
                .collect(joining(" "))
                .replaceAll("[;*]", "")
                .strip();
        if (!options.matches("((restart|continue) identity)? ?(restrict)?")
                || tables.stream()
                                .map(table -> table.table().server())
                                .distinct()
                                .count()
                        > 1) {
            throw Refusal.unsupported(
                    "TRUNCATE of foreign tables takes no CASCADE, and only tables of one server. Name each table that is to be emptied.");
        }
        Server server = tables.get(0).table().server();
        List<String> names = tables.stream().map(Destination::rows).toList();
        List<Command> commands = session.commands(source.text());
        // On MySQL it commits the transaction, cannot itself be rolled back, and restarts the identity.
        boolean standalone = session.home().commitsBefore(commands.get(0));
        RemoteDialect dialect = tables.get(0).dialect();
        for (Destination table : tables) {
            session.remote(server).noteChange(table.table());
        }
        if (!dialect.runsDml()) {
            begin(session, request, server, standalone, false);
            RemoteUpdate.onFiles(
                    session.remote(server),
                    standalone ? Need.NOTHING : Need.WRITE,
                    request.execution(),
                    files -> files.truncate(
                            tables.stream().map(Destination::table).toList(), request.execution()::isStopped));
            return new Outcome.Changed(0, null);
        }
        List<String> statements = (standalone && dialect.can(RemoteDialect.Ability.QUERIES)
                        ? dialect.truncateForGood(
                                names,
                                tables.stream()
                                        .anyMatch(table -> table.identity().isPresent()))
                        : dialect.truncate(names, options.startsWith("restart")))
                .orElseThrow(
                        () -> Refusal.unsupported(
                                "TRUNCATE cannot be run: this server cannot restart an identity inside a transaction. Leave out RESTART IDENTITY, or use DELETE."));
        begin(session, request, server, standalone, statements.size() > 1);
        for (String sql : statements) {
            RemoteUpdate.run(
                    session.remote(server),
                    standalone ? Need.NOTHING : Need.WRITE,
                    List.of(Sql.text(sql)),
                    request.execution());
        }
        return new Outcome.Changed(0, null);
    }

    private static void begin(Session session, Request request, Server server, boolean standalone, boolean severalSteps)
            throws SQLException {
        if (standalone) {
            session.atHome().requireWritable();
            session.global().commitImplicitly();
        } else {
            session.global().beforeRemoteWrite(server, severalSteps, request.execution());
        }
    }
}
