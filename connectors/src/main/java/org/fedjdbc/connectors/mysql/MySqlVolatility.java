package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Volatility;

/** Whether the home's functions give the same result each time, and whether they may read tables. */
final class MySqlVolatility {
    /** An allow-list, because a loadable function could be volatile or an aggregate, and is listed nowhere that all may read. */
    static final Set<String> STABLE = Set.of("""
            abs acos adddate addtime ascii asin atan atan2 bin bit_count bit_length ceil ceiling char char_length character_length coalesce
            concat concat_ws conv convert_tz cos cot crc32 curdate current_date current_time current_timestamp current_user curtime database
            date date_add date_format date_sub datediff day dayname dayofmonth dayofweek dayofyear degrees elt exp field find_in_set floor
            format from_base64 from_days from_unixtime greatest hex hour if ifnull inet_aton inet_ntoa insert instr isnull json_array
            json_contains json_extract json_length json_object json_quote json_type json_unquote json_valid json_value last_day lcase least
            left length ln locate log log10 log2 lower lpad ltrim makedate maketime md5 microsecond mid minute mod month monthname now nullif
            oct octet_length ord pi position pow power quarter quote radians regexp_instr regexp_like regexp_replace regexp_substr repeat
            replace reverse right round rpad rtrim sec_to_time second sha sha1 sha2 sign sin soundex space sqrt str_to_date strcmp subdate
            substr substring substring_index subtime tan time time_format time_to_sec timediff timestamp to_base64 to_days to_seconds trim
            truncate ucase unhex unix_timestamp upper user utc_date utc_time utc_timestamp week weekday weekofyear year yearweek""".split("\\s+"));

    private static final Set<String> VOLATILE =
            Set.of("rand", "uuid", "uuid_short", "sysdate", "sleep", "nextval", "last_insert_id");

    private MySqlVolatility() {}

    static Volatility function(Connection connection, HomeDialect dialect, List<Name> name) throws SQLException {
        String function = dialect.fold(name.get(name.size() - 1));
        if (name.size() == 1 && (STABLE.contains(function) || VOLATILE.contains(function))) {
            return STABLE.contains(function) ? Volatility.STABLE : Volatility.VOLATILE;
        }
        return Jdbc.query(
                        connection,
                        """
                SELECT is_deterministic = 'YES', routine_definition LIKE '%FETCH%GROUP%NEXT%ROW%' FROM information_schema.routines
                WHERE routine_type = 'FUNCTION' AND routine_schema = ? AND routine_name = ? LIMIT 1""",
                        row -> row.getBoolean(2)
                                ? Volatility.UNKNOWN
                                : row.getBoolean(1) ? Volatility.STABLE : Volatility.VOLATILE,
                        name.size() > 1 ? name.get(0).text() : ((MySqlHomeDialect) dialect).database(),
                        function)
                .stream()
                .findFirst()
                .orElse(Volatility.UNKNOWN);
    }

    static boolean readsSnapshot(Connection connection, List<Name> function) throws SQLException {
        String name = function.get(function.size() - 1).text();
        return (function.size() > 1 || !STABLE.contains(name.toLowerCase(Locale.ROOT)))
                && !Jdbc.query(
                                connection,
                                "SELECT 1 FROM information_schema.routines WHERE routine_schema = coalesce(nullif(?, ''), database()) AND routine_name = ? LIMIT 1",
                                row -> 1,
                                function.size() > 1 ? function.get(0).text() : "",
                                name)
                        .isEmpty();
    }
}
