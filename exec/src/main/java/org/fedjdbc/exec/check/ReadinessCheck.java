package org.fedjdbc.exec.check;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.recovery.DecisionKeeper;
import org.fedjdbc.exec.recovery.LastDecisions;
import org.fedjdbc.exec.session.ServerTables;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Inspection;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TwoPhase;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Destination;

/** Finds the settings and rights whose lack would show only once a write or a crash needs them. */
record ReadinessCheck(Session session, ServerTables servers, List<Finding> findings) {
    private static final String UNLESS_MEANT = "If that is meant, give it the option updatable 'false'.";

    /** @param server one that can be reached */
    void server(Server server) throws SQLException {
        if (!isWritten(server)) {
            return;
        }
        Remote remote = session.remote(server).remote();
        Inspection inspection = remote.inspection().orElse(null);
        if (inspection != null && servers.ask(server, inspection::isReadOnly)) {
            findings.add(Finding.note(
                    server.location(),
                    "Server \"%s\" is read-only, so writes to it would fail.".formatted(server),
                    UNLESS_MEANT));
            return;
        } else if (!commitsAtomically()) {
            return;
        }
        TwoPhase product = remote.twoPhase().orElse(null);
        String problem = "A transaction cannot write to server \"%s\" and to another database".formatted(server);
        if (remote.lastResource().isPresent()) {
            lastResource(server, remote, problem);
            return;
        } else if (product == null) {
            findings.add(Finding.note(
                    server.location(),
                    "%s: it %s.".formatted(problem, remote.whyNoTwoPhase()),
                    "Write there in transactions of their own, or accept the risk with fed.commit=best_effort."));
            return;
        }
        Optional<String> remedy = servers.ask(server, product::obstacle);
        if (remedy.isPresent()) {
            findings.add(Finding.fault(
                    server.location(),
                    problem + ", since it cannot prepare transactions.",
                    "You must " + remedy.get() + "."));
        } else if (remote.hasSessions()
                && !Jdbc.attempt("list branches", () -> servers.ask(server, product::prepared))) {
            findings.add(Finding.fault(
                    server.location(),
                    "Recovery may not list the prepared transactions of server \"%s\", so those that a crash leaves would keep their locks."
                            .formatted(server),
                    product.rightToList()));
        }
    }

    /** Many applications never write such a server together with another database, so this gives only notes. */
    private void lastResource(Server server, Remote remote, String problem) throws SQLException {
        servers.ask(server, connection -> LastDecisions.obstacle(connection, remote))
                .ifPresent(fix -> findings.add(Finding.note(
                        server.location(),
                        problem + ", since its login cannot create or write the decision table.",
                        fix)));
        askKeeper(keeper -> keeper.use(keeper::obstacleToPreparing)
                .map(fix -> Finding.note(
                        server.location(),
                        "%s, since %s cannot prepare transactions.".formatted(problem, keeper),
                        "You must " + fix + ".")));
    }

    private interface Question {
        Optional<Finding> ask(DecisionKeeper keeper) throws SQLException;
    }

    /** A server that cannot be reached has its finding already. */
    private void askKeeper(Question question) throws SQLException {
        session.atHome()
                .coordinator()
                .keeper()
                .ifPresent(keeper -> Jdbc.attempt(
                        "ask for rights", () -> question.ask(keeper).ifPresent(findings::add)));
    }

    /** Logins that only read are common, so this gives only notes. */
    void table(Table table, RemoteTable remote) throws SQLException {
        ForeignTable declared = table.declaration();
        Inspection inspection =
                session.remote(table.server()).remote().inspection().orElse(null);
        if (inspection == null || remote.columns().isEmpty() || !Destination.permits(declared, "updatable")) {
            return;
        }
        String column = remote.columns().values().iterator().next().name();
        List<String> denied =
                servers.ask(table.server(), connection -> inspection.deniedWrites(connection, remote.name(), column));
        if (!denied.isEmpty()) {
            findings.add(Finding.note(
                    declared.location(),
                    "The login may not %s foreign table \"%s\" on its server."
                            .formatted(String.join(" or ", denied), table),
                    UNLESS_MEANT));
        } else if (!remote.transactional()
                && !declared.options().flag("allow_nontransactional").orElse(false)) {
            findings.add(Finding.note(
                    declared.location(),
                    "Foreign table \"%s\" cannot roll back, so writes to it would be refused.".formatted(table),
                    "Move it to InnoDB, or give it the option allow_nontransactional 'true'."));
        }
    }

    /** The home is nowhere in the file, so its findings stand at the first server that is written. */
    void home() throws SQLException {
        Location location = session.federation().catalog().servers().stream()
                .filter(this::isWritten)
                .map(Server::location)
                .findFirst()
                .orElse(null);
        if (location == null) {
            return;
        }
        if (commitsAtomically()) {
            askKeeper(keeper -> keeper.obstacle()
                    .map(fix -> Finding.fault(
                            location,
                            "A transaction cannot write to two databases, since the login cannot create or write the decision table on %s."
                                    .formatted(keeper),
                            fix)));
        }
        Inspection home = session.home().inspection().orElse(null);
        if (home != null && home.isReadOnly(session.connection())) {
            findings.add(Finding.note(
                    location,
                    "The home is read-only, so writes to foreign tables may fail too.",
                    "Connect to its primary to write."));
        } else if (home != null) {
            home.grantForTemporaryTables(session.connection())
                    .ifPresent(grant -> findings.add(Finding.fault(
                            location,
                            "The home's login may not create temporary tables, which many writes to foreign tables need.",
                            grant + ".")));
        }
    }

    private boolean commitsAtomically() throws SQLException {
        return session.federation().settings().is(Setting.COMMIT, "atomic")
                && (session.atHome().coordinator().isAtHome()
                        || session.federation().catalog().servers().stream()
                                        .filter(this::isWritten)
                                        .count()
                                > 1);
    }

    private boolean isWritten(Server server) {
        List<ForeignTable> tables = session.federation().catalog().tablesOn(server);
        return tables.stream().anyMatch(table -> Destination.permits(table, "updatable"))
                || (server.options().flag("updatable").orElse(true)
                        && (tables.isEmpty()
                                || session.federation().catalog().imports().stream()
                                        .anyMatch(from -> from.server().equals(server))));
    }
}
