package org.fedjdbc.rewrite.bind;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.logical.Table;

/** The foreign tables that only their servers can describe: those of IMPORT FOREIGN SCHEMA, and those behind links. */
public interface UndeclaredTables {
    /** Nothing if the import brings no table of this name. */
    Optional<Table> imported(SchemaImport from, Name name);

    /** @param name as the server knows it, with or without a schema */
    Table linked(Server server, List<Name> name);

    /** Whether the home has a table of its own here. */
    boolean isAtHome(Name schema, Name name);
}
