/** Reads and checks catalog files. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module org.fedjdbc.catalog {
    requires static org.jspecify;

    exports org.fedjdbc.catalog to
            org.fedjdbc,
            org.fedjdbc.connectors,
            org.fedjdbc.exec,
            org.fedjdbc.rewrite;
}
