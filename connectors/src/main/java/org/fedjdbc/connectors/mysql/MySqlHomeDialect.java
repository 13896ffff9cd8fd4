package org.fedjdbc.connectors.mysql;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.Arithmetic;
import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Phrases;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.dialect.Workaround;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.TableMentions;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.StandardTypes;

/**
 * MySQL or MariaDB as the home.
 *
 * @param standardSettings false if sql_auto_is_null is set
 * @param limitsResults whether sql_select_limit is set
 * @param defaultCollations by character set
 */
public record MySqlHomeDialect(
        boolean mariadb,
        String database,
        Set<String> sqlMode,
        boolean standardSettings,
        boolean limitsResults,
        boolean caseSensitiveTables,
        Collation tableCollation,
        Collation literalCollation,
        int divisionDigits,
        Map<String, String> defaultCollations)
        implements HomeDialect {
    private static final Phrases PHRASES = new Phrases("LIMIT %d", "TRUE", "", "left({0}, %d)");
    private static final Arithmetic ARITHMETIC = new Arithmetic(64, SqlType.INTEGER, 65, 30, SqlType.ANY);
    private static final Set<Trait> TRAITS = EnumSet.of(
            Trait.NUMERIC_BOOLEANS,
            Trait.BITS_ARE_NUMBERS,
            Trait.BETWEEN_HAS_ONE_TYPE,
            Trait.ALIASES_HAVE_SCHEMAS,
            Trait.JOINS_IN_OUTER_ORDER,
            Trait.LOCKS_BEFORE_SORTING,
            Trait.ALIASES_IN_EXPRESSIONS,
            Trait.LABELS_SHOW_PARAMETERS,
            Trait.GROUPS_BY_KEY,
            Trait.HIDDEN_DIGITS,
            Trait.NULL_GENERATES_KEY,
            Trait.REPORTS_INSERT_ID,
            Trait.ADJUSTS_VALUES,
            Trait.ASSIGNS_TEXT_FREELY,
            Trait.ASSIGNS_IN_ORDER,
            Trait.TARGETS_TAKE_NO_ALIAS,
            Trait.UPSERTS_SEE_SOURCE,
            Trait.UPSERTS_COUNT_CHANGES,
            Trait.ZERO_DATES_PASS_FOR_NULL,
            Trait.STANDARD_ROWS,
            Trait.TYPES_FOLLOW_PLAN,
            Trait.LOCAL_INSTANTS);

    @Override
    public boolean has(Trait trait) {
        return switch (trait) {
            case LIKE_ESCAPES_WITH_BACKSLASH -> !sqlMode.contains("NO_BACKSLASH_ESCAPES");
            case ZERO_GENERATES_KEY -> !sqlMode.contains("NO_AUTO_VALUE_ON_ZERO");
            case SORTS_GROUPS, SAFE_DELETES_NEED_WHERE, ZERO_DATES_PASS_WIDELY -> mariadb;
            case OPENS_TEMPORARY_TABLES_ONCE, LOCKS_ONLY_TABLES, SUBQUERIES_HAVE_ANY_SCHEMA -> !mariadb;
            case GROUPS_BY_DEPENDENCE -> !mariadb && sqlMode.contains("ONLY_FULL_GROUP_BY");
            case LIMITS_RESULTS -> limitsResults;
            case STRICT_ASSIGNMENT -> sqlMode.contains("STRICT_TRANS_TABLES") || sqlMode.contains("STRICT_ALL_TABLES");
            default -> TRAITS.contains(trait);
        };
    }

    @Override
    public Grammar grammar() {
        return MySqlGrammar.of(this);
    }

    @Override
    public void checkMentions(Source source, Map<TableMentions.Mention, Table> foreign) {
        MySqlMentions.check(source, foreign, this);
    }

    @Override
    public String catalogOf(Table table) {
        Name schema = table.declaration().schema();
        return schema == null ? searchPath().get(0) : stored(schema);
    }

    @Override
    public String fold(Name name) {
        return name.text().toLowerCase(Locale.ROOT);
    }

    @Override
    public String foldTable(Name name) {
        return caseSensitiveTables ? name.text() : fold(name);
    }

    @Override
    public String foldCommonTable(Name name) {
        return mariadb ? fold(name) : foldTable(name);
    }

    @Override
    public String quote(String name) {
        return MySqlRemoteDialect.quote(name);
    }

    @Override
    public List<String> searchPath() {
        return List.of(foldTable(new Name(database, true)));
    }

    @Override
    public SqlType resolve(DeclaredType declared) {
        SqlType type = MySqlTypes.own(declared)
                .map(own -> own.spelled(declared.written()))
                .or(() -> StandardTypes.resolve(declared))
                .orElseThrow(() -> StandardTypes.unknown(declared, MySqlTypes.NAMES));
        if (type.is(Kind.UUID) && !mariadb) {
            type = SqlType.sized(Kind.CHAR, 36);
        }
        return type.kind().isText() || type.is(Kind.ENUM) ? type.collated(collation(declared)) : type;
    }

    private Collation collation(DeclaredType declared) {
        Name named = declared.collation();
        String characterSet = declared.characterSet();
        if (named != null && Set.of("c", "posix").contains(fold(named))) {
            return MySqlCollations.named(mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
        }
        String name = named != null
                ? fold(named)
                : characterSet == null
                        ? tableCollation.name()
                        : defaultCollations.get(characterSet.replaceFirst("^utf8$", "utf8mb3"));
        Collation collation = MySqlCollations.named(String.valueOf(name).replaceFirst("^utf8_", "utf8mb3_"));
        if (!collation.name().matches("\\w+")
                || !defaultCollations.containsKey(MySqlCollations.characterSet(collation))) {
            throw declared.location().error("The home database has no such character set or collation.");
        }
        return collation;
    }

    @Override
    public String spell(SqlType type) {
        Collation collation = type.collation();
        String name = type.spelling() != null
                ? type.spelling()
                : switch (type.kind()) {
                    case DECIMAL ->
                        "decimal(%d,%d)"
                                .formatted(
                                        type.size() == SqlType.ANY ? 65 : Math.min(65, type.size()),
                                        type.scale() == SqlType.ANY ? 30 : type.scale());
                    case REAL -> "float";
                    case TEXT, CHAR -> type.size() == SqlType.ANY ? "longtext" : type.toString();
                    case BYTES -> "longblob";
                    case TIMESTAMP -> "datetime" + type.sizes();
                    case INSTANT -> "timestamp" + type.sizes();
                    default -> type.toString();
                };
        return collation == null
                ? name
                : "%s CHARACTER SET %s COLLATE %s"
                        .formatted(name, MySqlCollations.characterSet(collation), collation.name());
    }

    @Override
    public String cast(String expression, SqlType type) {
        return type.is(Kind.INTEGER) ? "CAST(" + expression + " AS SIGNED)" : expression;
    }

    @Override
    public SqlType computedText(int length, Collation collation) {
        return SqlType.sized(Kind.TEXT, length > 10_000 ? SqlType.ANY : length).collated(collation);
    }

    @Override
    public List<Builtin> meanings(String name) {
        return MySqlFunctions.TABLE.meanings(name);
    }

    @Override
    public Arithmetic arithmetic() {
        return ARITHMETIC;
    }

    @Override
    public Phrases phrases() {
        return PHRASES;
    }

    @Override
    public boolean nullsFirst(boolean descending) {
        return !descending;
    }

    @Override
    public Map<Workaround, String> workarounds() {
        return mariadb
                ? Map.of(Workaround.MERGE_FENCE, PHRASES.limit(Long.MAX_VALUE))
                : Map.of(
                        Workaround.UNKEYED_COLUMN,
                        "COALESCE({0})",
                        Workaround.STORED_SUBQUERY,
                        "/*+ SUBQUERY(MATERIALIZATION) */");
    }

    @Override
    public Optional<String> risingNumber() {
        return Optional.of("UUID_SHORT()");
    }

    @Override
    public String asInsertId(String column) {
        return "CAST(" + column + " AS UNSIGNED) AS insert_id";
    }

    @Override
    public SqlType resultType(Builtin function, SqlType argument) {
        if (!function.isAggregate()) {
            return SqlType.INTEGER;
        }
        if (argument.is(Kind.DOUBLE)) {
            return SqlType.DOUBLE;
        }
        if (argument.scale() == SqlType.ANY) {
            return SqlType.OTHER;
        }
        return SqlType.decimal(
                SqlType.ANY,
                function == Builtin.AVG ? Math.min(30, argument.scale() + divisionDigits) : argument.scale());
    }

    @Override
    public String average(String sum, String count, SqlType type) {
        return "(%s / NULLIF(%s, 0))".formatted(sum, count);
    }

    @Override
    public Optional<Sql> convertForComparison(Sql expression, SqlType from, SqlType to) {
        if (to.kind().isCalendar() && from.is(Kind.TEXT)) {
            return Optional.of(expression);
        }
        // The home compares clock readings, which order as instants do unless the clocks change nearby.
        return to.is(Kind.INSTANT) && (from.kind().isCalendar() || from.is(Kind.TEXT))
                ? Optional.of(Sql.format("""
                        (SELECT IF(UNIX_TIMESTAMP(t + INTERVAL 26 HOUR) - UNIX_TIMESTAMP(t - INTERVAL 26 HOUR) = 52 * 3600, \
                        UNIX_TIMESTAMP(t), 1e13) FROM (SELECT CAST({0} AS DATETIME(6)) AS t) fed_instant)""", expression))
                : Optional.empty();
    }

    @Override
    public Sql transport(Sql value, SqlType type) {
        return type.is(Kind.INSTANT) ? value : MySqlRemoteDialect.exactly(value, type);
    }

    @Override
    public Optional<Sql> failIfAny(Sql query) {
        return Optional.of(Sql.format("(SELECT 1 UNION ALL ({0} LIMIT 1))", query));
    }

    @Override
    public Sql notDistinct(Sql left, Sql right) {
        return Sql.format("({0}) <=> {1}", left, right);
    }

    @Override
    public String asWritesSee() {
        return " LOCK IN SHARE MODE";
    }

    @Override
    public Optional<Sql> checksum(List<Sql> values) {
        List<Sql> parts = values.stream()
                .map(value -> Sql.format("COALESCE(HEX(CAST({0} AS BINARY)), 'null')", value))
                .toList();
        return Optional.of(Sql.format(
                "CAST(CONV(LEFT(SHA2(CONCAT_WS(',', {0}), 256), 15), 16, 10) AS SIGNED)", Sql.join(", ", parts)));
    }

    @Override
    public Sql convert(Sql value, SqlType type) {
        Collation collation = type.collation();
        if (collation != null) {
            return Sql.format(
                    "(CONVERT({0} USING %s) COLLATE %s)"
                            .formatted(collation.name().replaceFirst("_.*", ""), collation.name()),
                    value);
        }
        return Sql.format(
                "CAST({0} AS %s)"
                        .formatted(
                                switch (type.kind()) {
                                    case INTEGER, BOOLEAN -> "DECIMAL(20,0)";
                                    case DECIMAL -> "DECIMAL" + type.sizes();
                                    case DATE -> "DATE";
                                    case TIMESTAMP, INSTANT -> "DATETIME" + type.sizes();
                                    default ->
                                        throw Refusal.unsupported(
                                                "A partition key cannot be of type " + type + " on this home.");
                                }),
                value);
    }
}
