package org.fedjdbc.conformance.harness;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.type.Values;

/**
 * What H2's SQL Server mode lacks of T-SQL. It is public so that H2 can call its functions. H2 neither pads nor collates text as SQL Server
 * does, and takes a truth value anywhere, so nothing here checks those.
 */
public final class SqlServerInH2 {
    static final String BEYOND = "beyond H2";

    static final String DICTIONARY = """
            CREATE SCHEMA sys;
            CREATE TABLE sys.databases AS SELECT DATABASE() name, 5 database_id, 0 is_read_committed_snapshot_on, 0 snapshot_isolation_state;
            CREATE VIEW sys.tables AS SELECT '"' || lower(table_name) || '"' object_id, lower(table_name) name, table_schema schema_id, '2024-01-01' create_date,
              row_count_estimate n, remarks FROM INFORMATION_SCHEMA.tables WHERE table_type = 'BASE TABLE';
            CREATE VIEW sys.partitions AS SELECT object_id, 1 index_id, n "rows" FROM sys.tables;
            CREATE VIEW sys.triggers AS SELECT object_id parent_id, 0 is_disabled FROM sys.tables WHERE remarks = 'trigger';
            CREATE VIEW sys.columns AS SELECT '"' || lower(table_name) || '"' object_id, column_name name, column_name column_id, 0 is_computed, 0 system_type_id,
              CASE WHEN data_type LIKE '%CHAR%' THEN 'Latin1_General_CI_AS' END collation_name, coalesce(length(column_default), 0) default_object_id FROM INFORMATION_SCHEMA.columns;
            CREATE VIEW sys.indexes AS SELECT '"' || lower(table_name) || '"' object_id, index_name name, index_name index_id, index_type_name <> 'INDEX' is_unique, 0 has_filter, 0 is_disabled,
              index_type_name = 'PRIMARY KEY' is_primary_key FROM INFORMATION_SCHEMA.indexes;
            CREATE VIEW sys.index_columns AS SELECT '"' || lower(table_name) || '"' object_id, index_name index_id, column_name column_id, ordinal_position key_ordinal,
              ordering_specification = 'DESC' is_descending_key FROM INFORMATION_SCHEMA.index_columns;
            CREATE ALIAS collationproperty DETERMINISTIC FOR '$.codePage';
            CREATE ALIAS datefromparts DETERMINISTIC FOR '$.date';
            CREATE ALIAS ms_len DETERMINISTIC FOR '$.length';
            CREATE ALIAS ms_left DETERMINISTIC FOR '$.left';
            CREATE ALIAS ms_right DETERMINISTIC FOR '$.right';
            CREATE ALIAS ms_substring DETERMINISTIC FOR '$.substring'""".replace("$", SqlServerInH2.class.getName());

    private static final Pattern CHANGE =
            Pattern.compile("(?s)(UPDATE|DELETE) (t\\d+)(.*?) FROM (\\S+) \\2(?:, (.*)|( WHERE .*))?");

    private static final Map<String, String> TYPE_NAMES = Map.of(
            "INTEGER",
            "int",
            "DOUBLE PRECISION",
            "float",
            "BOOLEAN",
            "bit",
            "CHARACTER VARYING",
            "nvarchar",
            "CHARACTER",
            "nchar",
            "VARCHAR_IGNORECASE",
            "nvarchar",
            "TIMESTAMP",
            "datetime2",
            "TIMESTAMP WITH TIME ZONE",
            "datetimeoffset",
            "BINARY VARYING",
            "varbinary",
            "UUID",
            "uniqueidentifier");

    private SqlServerInH2() {}

    static String translate(String sql) throws SQLException {
        if (sql.matches("(?s)(SET|UPDATE STATISTICS|IF) .*")) {
            return "SET @ignored = 1";
        } else if (sql.matches("(?s).* ORDER BY \\w+\n\\).*")) {
            throw new SQLException("The ORDER BY clause is invalid in derived tables.", "S0001", 1033);
        } else if (sql.contains("(WITH ")) {
            throw new SQLException("Incorrect syntax near the keyword 'WITH'.", "S0001", 156);
        } else if (sql.contains(" FULL JOIN ")) {
            throw new SQLException(BEYOND, "S0001");
        }
        Matcher hint = Pattern.compile(
                        "\\(SELECT \\* FROM (\\S+) WITH \\(UPDLOCK, ROWLOCK(?:, (\\w+))?[^)]*\\) WHERE BINARY_CHECKSUM\\(\\*\\) IS NOT NULL\\)")
                .matcher(sql);
        String lock = !hint.find()
                ? ""
                : " FOR UPDATE " + requireNonNullElse(hint.group(2), "").replace("READPAST", "SKIP LOCKED");
        return change(hint.replaceAll("$1") + lock)
                .replaceAll(" COLLATE \\w+", "")
                .replaceAll(
                        "(?s)^(INSERT .*?) OUTPUT (.*?)( VALUES .*| DEFAULT VALUES)",
                        "SELECT $2 FROM FINAL TABLE ($1$3) INSERTED")
                .replace("OBJECT_ID(?)", "LOWER(REPLACE(?, '\"PUBLIC\".', ''))")
                .replace("DB_NAME()", "DATABASE()")
                .replace("SCHEMA_NAME()", "CURRENT_SCHEMA")
                .replace("SCHEMA_NAME(schema_id)", "schema_id")
                .replace("CONVERT(varchar(23), create_date, 121)", "create_date")
                .replace("HAS_DBACCESS(name)", "CASE name WHEN 'barred' THEN 0 ELSE 1 END")
                .replaceAll("HAS_PERMS_BY_NAME\\(.*?'\\)", "1")
                .replace("NCHAR(0)", "CAST(CHAR(0) AS varchar)")
                .replace("COUNT_BIG(", "COUNT(")
                .replace("LIKE N'%[^ -~]%'", "REGEXP '[^ -~]'")
                .replaceAll("\\bdatetimeoffset\\b", "timestamp(7) with time zone")
                .replace("AS time)", "AS time(7))")
                .replaceAll(
                        "CONVERT\\(varchar\\(26\\), CAST\\(SWITCHOFFSET\\((.*?), 0\\) AS datetime2\\(7\\)\\), 121\\)",
                        "FORMATDATETIME($1, 'uuuu-MM-dd HH:mm:ss.SSSSSS', 'en', 'UTC')")
                .replaceAll("DATEPART\\((\\w+), ", "EXTRACT($1 FROM ")
                .replaceAll("\\b(LEN|LEFT|RIGHT|SUBSTRING)\\(", "ms_$1(");
    }

    private static String change(String sql) {
        Matcher parts = CHANGE.matcher(sql);
        if (!parts.matches()) {
            return sql;
        }
        return (parts.group(1).equals("DELETE") ? "DELETE FROM " : "UPDATE ") + parts.group(4) + " " + parts.group(2)
                + parts.group(3)
                + (parts.group(5) != null
                        ? " WHERE EXISTS (SELECT 1 FROM " + parts.group(5) + ")"
                        : requireNonNullElse(parts.group(6), ""));
    }

    /** @param value for a NULL, its JDBC type */
    static String typeOf(boolean isNull, Object value) {
        if (isNull) {
            return JDBCType.valueOf((int) value).getName();
        }
        return value instanceof BigDecimal number
                ? "NUMERIC(38, " + number.scale() + ")"
                : value instanceof Double || value instanceof Float
                        ? "FLOAT"
                        : value instanceof Number ? "BIGINT" : value instanceof byte[] ? "VARBINARY" : "VARCHAR";
    }

    static SQLException asSqlServerError(SQLException error, String sql) {
        int code = switch (error.getErrorCode()) {
            case 23505 -> 2627;
            case 23502 -> 515;
            case 23513 -> 547;
            case 22001 ->
                error.getMessage().contains("DECIMAL(") || error.getMessage().contains("NUMERIC(") ? 8115 : 2628;
            case 22003, 22004 -> 8115;
            case 90053 -> 512;
            case 40001 -> 1205;
            case 50200 -> 1222;
            case 42102, 42103, 42104, 90079 -> 208;
            default -> 102;
        };
        // H2 cannot assign from a joined table.
        boolean beyond = error.getErrorCode() == 42122 && sql.startsWith("UPDATE t");
        return new SQLException(beyond ? BEYOND : error.getMessage(), "S0001", code);
    }

    /** H2 has one kind of text and of timestamp. A column whose name starts with {@code old_} stands for a varchar or datetime. */
    static ResultSet describedAsSqlServer(ResultSet result) throws SQLException {
        ResultSetMetaData h2 = result.getMetaData();
        ResultSetMetaData columns = Overrides.of(
                ResultSetMetaData.class,
                () -> h2,
                method -> !method.equals("getColumnTypeName")
                        ? null
                        : column -> {
                            String own = h2.getColumnTypeName((int) column[0]);
                            String name = TYPE_NAMES.getOrDefault(own, own.toLowerCase(Locale.ROOT));
                            return h2.getColumnName((int) column[0]).startsWith("old_")
                                    ? name.replaceAll("^n|2$", "")
                                    : name;
                        });
        return Overrides.of(
                ResultSet.class, () -> result, method -> method.equals("getMetaData") ? none -> columns : null);
    }

    public static Integer codePage(String collation, String property) {
        return collation == null ? null : collation.endsWith("UTF8") ? 65001 : 1252;
    }

    public static LocalDate date(int year, int month, int day) {
        return LocalDate.of(year, month, day);
    }

    // As under a collation that knows surrogate pairs.

    public static Long length(String text) {
        return text == null ? null : Values.stripPadding(text).codePoints().count();
    }

    public static String substring(String text, long from, long count) {
        return text == null
                ? null
                : text.codePoints()
                        .skip(from - 1)
                        .limit(count)
                        .mapToObj(Character::toString)
                        .collect(joining());
    }

    public static String left(String text, long count) {
        return substring(text, 1, count);
    }

    public static String right(String text, long count) {
        return text == null
                ? null
                : substring(text, Math.max(0, text.codePoints().count() - count) + 1, count);
    }
}
