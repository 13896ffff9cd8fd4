package org.fedjdbc.exec.run;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Cluster;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.syntax.SqlState;

/** Which servers one run may read through their cluster. */
public final class Clusters {

    private Clusters() {}

    public static boolean areOffered(Request request) {
        for (Server server : request.statement().servers()) {
            if (server.options().find("via").isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** Those that it may not, each with the reason. */
    static Map<Server, String> barred(Session session, Request request) throws SQLException {
        if (!areOffered(request)) {
            return Map.of();
        }
        Map<Server, String> barred = new HashMap<>();
        for (Server server : request.statement().servers()) {
            Optional<Server> cluster = session.federation().catalog().cluster(server);
            if (cluster.isPresent()) {
                obstacle(session, server, cluster.get()).ifPresent(reason -> barred.put(server, reason));
            }
        }
        return barred;
    }

    /** Every server, for the same reason. */
    static Map<Server, String> allBarred(Request request, String reason) {
        return request.statement().servers().stream().collect(Collectors.toMap(server -> server, server -> reason));
    }

    private static Optional<String> obstacle(Session session, Server server, Server cluster) throws SQLException {
        Catalog catalog = session.federation().catalog();
        RemoteSession remote = session.remote(server);
        if (!session.federation().settings().is(Setting.PUSHDOWN, "on")) {
            return Optional.of("fed.pushdown is off");
        } else if (remote.hasUncommittedWrites()) {
            return Optional.of("the cluster cannot see what this transaction has written to server " + server);
        } else if (remote.needsRepeatableReads()) {
            return Optional.of("the cluster cannot give an isolation level above READ COMMITTED");
        } else if (catalog.mapping(cluster, session.atHome().login()).isEmpty()) {
            return Optional.of("this login has no user mapping for cluster " + cluster);
        } else if (catalog.mapping(server, session.atHome().login())
                .map(UserMapping::login)
                .isPresent()) {
            return Optional.of("this login has its own user mapping for server %s, and the cluster has another's rights"
                    .formatted(server));
        }
        return Connector.of(server).sessionOptions().stream()
                .filter(option -> server.options().find(option).isPresent())
                .findFirst()
                .map(option -> "the cluster's sessions lack the option %s of server %s".formatted(option, server));
    }

    /**
     * Whether to run the statement again without its cluster. The servers may have values that a connector cannot read, and
     * they have the last word on an error. What is too large for a cluster is not tried on one machine.
     */
    static boolean canBeAvoided(Plan plan, SQLException error) {
        return plan.fragments().stream()
                .flatMap(fragment -> fragment.tables().stream())
                .filter(table -> table.origin() != table)
                .anyMatch(routed -> error instanceof RemoteFailure failure
                        ? !failure.endsTransaction()
                                && failure.fault() != Fault.CANCELLED
                                && !(failure.getCause() instanceof SQLException cause
                                        && Cluster.of(routed.server()).isOutOfResources(cause))
                        : SqlState.VALUE_DOES_NOT_FIT.code().equals(error.getSQLState()));
    }

    /** @param direct what the table's own server says of it */
    static Cluster.Mirror mirror(Session session, Table routed, RemoteTable direct, Execution execution)
            throws SQLException {
        try {
            RemoteSession origin = session.remote(routed.origin().server());
            Cluster.Source source = origin.inspect(
                    execution, connection -> origin.remote().asClusterSource(connection, routed.origin(), direct));
            return source.obstacle().isEmpty()
                    ? session.remote(routed.server())
                            .inspect(
                                    execution,
                                    connection ->
                                            Cluster.of(routed.server()).mirror(connection, routed, source, direct))
                    : new Cluster.Mirror(null, source.obstacle());
        } catch (RemoteFailure e) {
            if (e.fault() == Fault.CANCELLED || e.endsTransaction() || execution.isStopped()) {
                throw e;
            }
            return new Cluster.Mirror(null, String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
        }
    }
}
