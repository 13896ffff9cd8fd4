package org.fedjdbc.rewrite.remote;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.fedjdbc.catalog.PushdownList;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteFacts;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.type.Kind;

/**
 * The server that SQL is being written for.
 *
 * @param lookups gives the slot for a value that the home evaluates first, if the plan may have such values
 */
public record Target(
        Server server, RemoteFacts facts, Arguments arguments, Function<Scalar.Evaluated, Optional<Slot>> lookups) {
    public RemoteDialect dialect() {
        return facts.dialect(server);
    }

    public void require(RemoteDialect.Ability ability, String what) {
        if (!dialect().can(ability)) {
            throw new NotPushable("server " + server + " is not sent " + what);
        }
    }

    /** Checks a routine or operator against the server's {@code pushdown_config}. */
    void permit(String routine, List<String> types) {
        PushdownList list = server.pushdownList();
        String signature = PushdownList.signature(routine, types);
        if (list != null && !list.signatures().contains(signature)) {
            throw new NotPushable("the pushdown_config of server " + server + " does not list " + signature);
        }
    }

    /** The server's column behind a reference to a foreign table. */
    public Optional<RemoteTable.RemoteColumn> actual(Scalar scalar) {
        if (!(scalar instanceof Scalar.ColumnRef column
                && column.relation().origin() instanceof Relation.Foreign foreign)) {
            return Optional.empty();
        }
        return Optional.of(facts.remoteTable(foreign.table()).column(foreign.table(), column.index()));
    }

    /** By what the server says. A primary key, or the declaration, will go on saying so. */
    boolean isNeverNull(Scalar.ColumnRef column) {
        if (!(column.relation().origin() instanceof Relation.Foreign foreign)
                || actual(column).orElseThrow().nullable()) {
            return false;
        }
        RemoteTable remote = facts.remoteTable(foreign.table());
        if (!(remote.hasPrimaryKey() && remote.uniqueKeys().get(0).contains(column.index()))
                && !foreign.table().fields().get(column.index()).declaration().notNull()) {
            facts.relyOn(foreign.table());
        }
        return true;
    }

    /** The result shows a change in a fetched column, and a key rarely changes its kind. Of any other column, nothing would tell. */
    void computeWith(Scalar.ColumnRef column) {
        if (!(column.relation().origin() instanceof Relation.Foreign foreign)) {
            return;
        }
        if (column.kind().isText() || column.kind() == Kind.ENUM) {
            facts.relyOn(foreign.table());
        } else if (facts.remoteTable(foreign.table()).uniqueKeys().stream()
                .noneMatch(key -> key.contains(column.index()))) {
            facts.relyOnDeclaration(foreign.table());
        }
    }
}
