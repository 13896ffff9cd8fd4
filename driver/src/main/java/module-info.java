/** The {@code jdbc:fed:} driver. Its one exported package is all that applications may use. */
module org.fedjdbc {
    requires transitive java.sql;
    requires java.sql.rowset;
    requires org.fedjdbc.catalog;
    requires org.fedjdbc.connectors;
    requires org.fedjdbc.exec;
    requires org.fedjdbc.rewrite;
    requires static org.jspecify;

    exports org.fedjdbc;

    provides java.sql.Driver with
            org.fedjdbc.FedDriver;
}
