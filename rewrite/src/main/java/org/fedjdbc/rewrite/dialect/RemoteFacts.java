package org.fedjdbc.rewrite.dialect;

import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.logical.Table;

/** What may be asked about the remote servers. */
public interface RemoteFacts {
    RemoteDialect dialect(Server server);

    RemoteTable remoteTable(Table table);

    /** Says that the plan would mean something else if the table's facts were out of date, and not just be slower. */
    default void relyOn(Table table) {}

    /** The same for its columns and their types, which can be out of date only if they come from the server. */
    default void relyOnDeclaration(Table table) {}
}
