package org.fedjdbc.connectors.generic;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TableFacts;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.exec.value.Texts;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Any other database as a remote, through standard JDBC calls alone. */
public class GenericRemote implements Remote {
    private final RemoteDialect dialect;
    private final ErrorRules errors;

    public GenericRemote(RemoteDialect dialect, ErrorRules errors) {
        this.dialect = dialect;
        this.errors = errors;
    }

    @Override
    public Address address(Server server, UserMapping mapping, Duration timeout) {
        return new Address(server.options().text("url").orElseThrow().strip(), Remote.login(mapping));
    }

    @Override
    public void initialize(Connection connection, Server server, Duration lockTimeout) throws SQLException {
        connection.setAutoCommit(true);
    }

    @Override
    public RemoteDialect dialect(Connection connection) {
        return assumedDialect();
    }

    @Override
    public Dictionary dictionary(Server server, Options options) {
        return new GenericSchemas();
    }

    @Override
    public RemoteDialect assumedDialect() {
        return dialect;
    }

    @Override
    public Optional<RemoteTable> table(Connection connection, Table table) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        String mark = meta.getIdentifierQuoteString().strip();
        UnaryOperator<String> quote = name -> mark.isEmpty() ? name : mark + name.replace(mark, mark + mark) + mark;
        String schema = table.declaration().options().text("schema_name").orElse(null);
        String name = TableFacts.remoteName(table);
        for (String schemaSpelling :
                schema == null ? Collections.<@Nullable String>singletonList(null) : spellings(schema)) {
            for (String spelling : spellings(name)) {
                if (Jdbc.rows(meta.getTables(null, schemaSpelling, spelling, null), row -> row.getString("TABLE_NAME"))
                        .contains(spelling)) {
                    String quoted =
                            (schemaSpelling == null ? "" : quote.apply(schemaSpelling) + ".") + quote.apply(spelling);
                    TableFacts facts = columns(connection, quoted, quote);
                    String owner = schemaSpelling != null || !meta.supportsSchemasInTableDefinitions()
                            ? schemaSpelling
                            : connection.getSchema();
                    Jdbc.rows(meta.getPrimaryKeys(null, owner, spelling), row -> row.getString("COLUMN_NAME"))
                            .forEach(column -> facts.keyColumn("", true, column));
                    return Optional.of(
                            facts.build(table, quoted, meta.supportsTransactions(), RemoteTable.UNKNOWN_ROWS));
                }
            }
        }
        return Optional.empty();
    }

    /** Whether the server folds names up or down is not known. */
    private static List<String> spellings(String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    private TableFacts columns(Connection connection, String table, UnaryOperator<String> quote) throws SQLException {
        TableFacts facts = new TableFacts();
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            ResultSetMetaData columns = none.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                RemoteTable.Generation generation =
                        columns.isAutoIncrement(i) ? RemoteTable.Generation.IDENTITY : RemoteTable.Generation.DEFAULT;
                facts.column(
                        columns.getColumnName(i),
                        new RemoteTable.RemoteColumn(
                                quote.apply(columns.getColumnName(i)),
                                type(columns, i).spelled(columns.getColumnTypeName(i)),
                                columns.isNullable(i) != ResultSetMetaData.columnNoNulls,
                                generation));
            }
        }
        return facts;
    }

    protected SqlType type(ResultSetMetaData columns, int column) throws SQLException {

        int scale = columns.getScale(column);
        return switch (columns.getColumnType(column)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> SqlType.BIGINT;
            case Types.NUMERIC, Types.DECIMAL ->
                columns.getPrecision(column) > 0
                                && scale >= 0
                                && !columns.getColumnTypeName(column).equals("DECFLOAT")
                        ? SqlType.decimal(columns.getPrecision(column), scale)
                        : SqlType.NUMERIC;
            // Some drivers report enums and the like as VARCHAR.
            case Types.VARCHAR, Types.NVARCHAR ->
                columns.getColumnTypeName(column).matches("(?i).*(char|text|string).*")
                        ? SqlType.of(Kind.TEXT)
                        : SqlType.OTHER;
            case Types.DATE -> SqlType.DATE;
            case Types.TIMESTAMP -> SqlType.temporal(Kind.TIMESTAMP, Math.min(6, scale));
            default -> SqlType.OTHER;
        };
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound bound) throws SQLException {
        Object value = bound.value();
        if (value == null) {
            statement.setNull(
                    index,
                    bound.type().kind().isExactNumber()
                            ? Types.NUMERIC
                            : bound.type().kind().isCalendar() ? Types.TIMESTAMP : Types.VARCHAR);
        } else {
            statement.setObject(index, value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
        }
    }

    /** For a driver that would shift or reword a date or time that it is given as an object. */
    protected static Bound timesAsText(Bound bound) {
        Object value = bound.value();
        return value != null && (bound.type().kind().isCalendar() || value instanceof Instant)
                ? new Bound(Texts.plain(value), SqlType.of(Kind.TEXT))
                : bound;
    }

    @Override
    public ColumnReader reader(ResultSetMetaData columns, int column, SqlType wanted) throws SQLException {
        if (columns.getColumnType(column) == Types.CHAR || columns.getColumnType(column) == Types.NCHAR) {
            return ColumnReader.UNPADDED;
        }
        return columns.getColumnTypeName(column).equalsIgnoreCase("uuid")
                ? ColumnReader.TEXT
                : ColumnReader.standard(columns.getColumnType(column));
    }

    @Override
    public Fault classify(SQLException error) {
        return errors.classify(error);
    }

    @Override
    public Diagnostics diagnose(SQLException error) {
        return errors.diagnose(error);
    }

    @Override
    public boolean streamsOnlyInTransaction() {
        return false;
    }

    @Override
    public boolean countsBatches() {
        return false;
    }
}
