package org.fedjdbc.connectors.files;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.fedjdbc.catalog.Column;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.connectors.duckdb.DuckDbConnector;
import org.fedjdbc.connectors.generic.GenericSchemas;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Cluster;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.FileServer;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.exec.spi.RemoteStatement;
import org.fedjdbc.exec.spi.SideEffects;
import org.fedjdbc.exec.spi.TwoPhase;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Files in a bucket or on this machine as a remote. */
final class FilesRemote implements Remote {
    private final FileTwoPhase twoPhase = new FileTwoPhase();
    private final FilesConnector connector;

    FilesRemote(FilesConnector connector) {
        this.connector = connector;
    }

    @Override
    public Address address(Server server, UserMapping mapping, Duration timeout) {
        return Address.of(connector.name(), () -> {
            FilesConnector.require(DuckDbConnector.DRIVER.className(), DuckDbConnector.DRIVER.coordinates());
            return FileConnection.of(new FileSession(server, connector.open(server, mapping)));
        });
    }

    @Override
    public void initialize(Connection connection, Server server, Duration lockTimeout) {}

    @Override
    public boolean hasSessions() {
        return false;
    }

    @Override
    public RemoteDialect dialect(Connection connection) {
        return assumedDialect();
    }

    @Override
    public Dictionary dictionary(Server server, Options options) {
        return new GenericSchemas();
    }

    /** A cluster knows nothing of the commit log, of folders that it has not been told of, or of the rules by which values must fit. */
    @Override
    public Cluster.Source asClusterSource(Connection connection, Table table, RemoteTable direct) throws SQLException {
        ForeignTable declared = table.declaration();
        if (!FileOptions.isParquet(declared)
                || declared.options().find("dir").isEmpty()
                || declared.options().find("partition_by").isPresent()
                || !connection.unwrap(FileServer.class).hasOnlyOwnFlatFiles(table)) {
            return Cluster.Source.barred(
                    "a cluster is sure to find the same rows only in one folder of Parquet files that FedJDBC wrote");
        }
        if (Destination.permits(declared, "updatable")
                && table.server().options().flag("via_snapshot").orElse(true)) {
            return Cluster.Source.barred(
                    "the cluster could see half of a commit; make the table readonly, or see its server's option via_snapshot");
        }
        Map<Integer, String> columns = new HashMap<>();
        for (Table.Field field : table.fields()) {
            columns.put(
                    columns.size(),
                    field.declaration().options().text("column_name").orElse(field.name()));
        }
        return new Cluster.Source(
                Cluster.schemaOf(declared), declared.name().text(), connector.location(declared), columns, "");
    }

    @Override
    public RemoteDialect assumedDialect() {
        return new FilesRemoteDialect();
    }

    /** Files are as they are declared, and have neither keys nor defaults. */
    @Override
    public Optional<RemoteTable> table(Connection connection, Table table) throws SQLException {
        FileTable files = new FileTable(table);
        long rows = files.estimateRows(FileSession.of(connection).size(files));
        Map<Integer, RemoteTable.RemoteColumn> columns = new HashMap<>();
        for (Table.Field field : table.fields()) {
            Column declared = field.declaration();
            columns.put(
                    columns.size(),
                    new RemoteTable.RemoteColumn(
                            quote(field.name()),
                            field.type(),
                            !declared.notNull() && !declared.identity(),
                            RemoteTable.Generation.NONE));
        }
        return Optional.of(new RemoteTable(
                "[files of " + table + "]",
                Map.copyOf(columns),
                List.of(),
                false,
                List.of(),
                false,
                false,
                true,
                false,
                rows));
    }

    @Override
    public RemoteStatement prepare(Connection connection, Sql query, BooleanSupplier stopped) throws SQLException {
        return new FileQuery(FileSession.of(connection), query, stopped);
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound bound) throws SQLException {
        Duck.bind(statement, index, bound);
    }

    @Override
    public ColumnReader reader(ResultSetMetaData columns, int column, SqlType wanted) throws SQLException {
        if (columns.getColumnType(column) != Types.VARCHAR || !(wanted.is(Kind.BYTES) || wanted.is(Kind.DECIMAL))) {
            return columns.getColumnTypeName(column).equals("HUGEINT")
                    ? ColumnReader.TEXT
                    : ColumnReader.standard(columns.getColumnType(column));
        }
        FileValues values = new FileValues(wanted, null);
        return (row, position) -> {
            String text = row.getString(position);
            return text == null ? null : values.parse(text);
        };
    }

    /** DuckDB gives no SQLStates. A conflict is already a {@link RemoteFailure}, and its writes cannot be replayed. */
    @Override
    public Fault classify(SQLException error) {
        String message = String.valueOf(error.getMessage());
        if (error instanceof RemoteFailure failure) {
            return failure.fault();
        } else if (FileSession.CLOSED.equals(error.getSQLState())) {
            return Fault.CONNECTION_LOST;
        } else if (message.contains("More than one row returned by a subquery")) {
            return Fault.MORE_THAN_ONE_ROW;
        }
        return message.matches("(?s).*(Out of Range Error|Overflow in|Conversion Error: .*out of range).*")
                ? Fault.OUT_OF_RANGE
                : Fault.OTHER;
    }

    @Override
    public boolean describesScans() {
        return true;
    }

    @Override
    public boolean remembersReadsOf(ForeignTable table) {
        return FileTable.hasFolder(table);
    }

    @Override
    public Optional<TwoPhase> twoPhase() {
        return Optional.of(twoPhase);
    }

    @Override
    public boolean streamsOnlyInTransaction() {
        return false;
    }

    @Override
    public void isolate(Connection connection, int level) throws SQLException {
        FileSession.of(connection).isolate(level);
    }

    @Override
    public boolean holdsNaN(Kind kind) {
        return true;
    }

    /** Each read takes the files as they are. */
    @Override
    public List<String> definition(Connection connection, String quotedName) {
        return List.of();
    }

    @Override
    public SideEffects sideEffects(Connection connection, List<String> table) {
        return SideEffects.NONE;
    }
}
