package org.fedjdbc.connectors.mysql;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.exec.spi.Forwarding;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.exec.spi.ZoneUse;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.syntax.CommonTables;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Token;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Sends a MySQL or MariaDB home's statements to a server of the same kind. */
record MySqlForwarding(Home home) implements Forwarding {
    /** Whatever else a parenthesis follows may be a stored or loadable function, or may reach the server's files or locks. */
    private static final Set<String> PORTABLE = Set.of("""
            against all and any as avg between binary bit_and bit_or bit_xor by case cast character charset coercibility collation columns count
            cume_dist datetime decimal default dense_rank distinct div double else escape except exists extract first_value float from group_concat
            having ignore in index intersect interval is join json_arrayagg json_objectagg json_remove json_replace json_set json_table
            key lag last_insert_id last_value lead like match max min not nth_value ntile on or over partition percent_rank rand rank
            regexp returning rlike row row_number select set some std stddev stddev_pop stddev_samp straight_join sum sysdate then
            timestampadd timestampdiff union update using uuid value values var_pop var_samp varchar variance when where xor""".split("\\s+"));

    private static final Set<String> LOCAL =
            Set.of("current_user", "current_role", "sql_calc_found_rows", "outfile", "dumpfile", ":=");
    private static final Set<String> LOCAL_FUNCTIONS = Set.of("user", "database");
    private static final int LONGEST_VARCHAR = 1000;

    @Override
    public boolean reaches(Remote server) {
        return server instanceof MySqlRemote;
    }

    @Override
    public boolean needsRealTables(ForeignStatement statement) {
        Source source = statement.source();
        boolean writes = !statement.targets().isEmpty();
        return source.calls("against")
                || (writes && source.calls("last_insert_id") && !source.hasWord("duplicate"))
                || (writes && source.tokens().stream().anyMatch(Token::isVariable));
    }

    @Override
    public Optional<String> obstacle(ForeignStatement statement, Styles styles) {
        Source source = statement.source();
        if (source.grammar().has(Grammar.Feature.UNFAMILIAR)) {
            return Optional.of("the session's sql_mode changes the grammar");
        } else if (!isSameZone(statement, MySqlStyles.zoneSupport(styles))) {
            return Optional.of("the server cannot be given the session's time zone");
        }
        Set<Integer> tables = new HashSet<>();
        statement.mentions().keySet().forEach(mention -> tables.add(mention.next() - 1));
        CommonTables.in(source, statement.home()::isSameCommonTable)
                .forEach(definition -> tables.add(definition.first()));
        return IntStream.range(0, source.tokens().size())
                .filter(i -> !tables.contains(i) && isLocal(source, i))
                .mapToObj(i -> source.token(i).text() + " belongs to the home")
                .findFirst();
    }

    private static boolean isSameZone(ForeignStatement statement, ZoneUse support) {
        return support == ZoneUse.EVERY_OFFSET
                || (support == ZoneUse.PRESENT_OFFSET
                        && Stream.of("unix_timestamp", "from_unixtime", "convert_tz")
                                .noneMatch(statement.source()::calls)
                        && statement.mentioned().stream()
                                .flatMap(table -> table.fields().stream())
                                .noneMatch(field -> field.type().is(Kind.INSTANT)));
    }

    private static boolean isLocal(Source source, int at) {
        Token token = source.token(at);
        if (token.kind() == Token.Kind.DYNAMIC) {
            return !MySqlProxy.isUserVariable(token) || source.token(at - 1).is("into");
        } else if (token.isName() && source.token(at + 1).is("(")) {
            return source.token(at - 1).is(".")
                    || LOCAL.contains(token.key())
                    || LOCAL_FUNCTIONS.contains(token.key())
                    || !(PORTABLE.contains(token.key()) || MySqlVolatility.STABLE.contains(token.key()));
        }
        return LOCAL.contains(token.key())
                || (token.is("value") && source.token(at + 1).is("for"));
    }

    @Override
    public Meanings meanings(Connection connection, ForeignStatement statement) throws SQLException {
        String product = Jdbc.query(
                        connection,
                        "SELECT version() LIMIT 1",
                        row -> MySqlValues.isMariaDb(row.getString(1)) ? "MariaDB" : "MySQL")
                .get(0);
        return new Meanings(Set.of(), Map.of("the product", product));
    }

    @Override
    public Proxy proxy(Connection connection, Source source, Optional<String> schema) throws SQLException {
        return new MySqlProxy(home, connection, source, schema);
    }

    @Override
    public List<SqlType> types(ResultSet result, Connection connection, HomeDialect dialect) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<SqlType> types = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String type = columnType(columns, i);
            types.add(MySqlTypes.ofColumn(type, type.matches("varchar.*|longtext") ? "utf8mb4_bin" : null));
        }
        return types;
    }

    /** A timestamp has come as a clock reading in the session's zone, and stays one. */
    private static String columnType(ResultSetMetaData columns, int column) throws SQLException {
        String name = columns.getColumnTypeName(column).toLowerCase(Locale.ROOT).replace("integer", "int");
        int size = columns.getPrecision(column);
        int scale = columns.getScale(column);
        boolean bounded = size > 0 && size <= LONGEST_VARCHAR;
        return switch (name.replace(" unsigned", "")) {
            case "tinyint", "boolean" -> size == 1 ? "tinyint(1)" : name;
            case "smallint", "mediumint", "int", "bigint", "date", "year" -> name;
            case "float", "double" -> name.replace(" unsigned", "");
            case "bit" -> size == 1 ? "tinyint(1)" : "varbinary(8)";
            case "decimal" -> "decimal(%d,%d)".formatted(Math.min(65, Math.max(size, scale) + 1), scale);
            case "time", "datetime", "timestamp" ->
                "%s(%d)".formatted(name.equals("time") ? name : "datetime", Math.min(6, scale));
            default ->
                name.matches(".*(binary|blob|geometry)")
                        ? (bounded ? "varbinary(" + size + ")" : "longblob")
                        : (bounded ? "varchar(" + size + ")" : "longtext");
        };
    }
}
