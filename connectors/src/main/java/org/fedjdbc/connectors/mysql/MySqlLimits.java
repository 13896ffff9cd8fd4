package org.fedjdbc.connectors.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.fedjdbc.rewrite.type.ZeroDate;
import org.jspecify.annotations.Nullable;

/** What MySQL's types cannot hold. JSON_TABLE would cut, clamp or zero such values without a word. */
final class MySqlLimits {
    private static final Map<String, Integer> BYTES = Map.of("tiny", 255, "", 65_535, "medium", 16_777_215);
    private static final Pattern SIZED = Pattern.compile("(tiny|medium|)(text|blob)");

    private static final Instant LAST_INSTANT = Instant.ofEpochSecond(1L << 31);

    private MySqlLimits() {}

    static Consumer<Object> of(SqlType type) {
        String spelling = requireNonNullElse(type.spelling(), "");
        return switch (type.kind()) {
            case REAL, DOUBLE, DECIMAL ->
                value -> {
                    Unfit.unless(
                            !(value instanceof Double || value instanceof Float) || Values.isPortable(value),
                            "it is not a finite number");
                    Unfit.unless(
                            !(value instanceof BigDecimal number)
                                    || type.size() != SqlType.ANY
                                    || number.precision() <= 65,
                            "it has too many digits");
                };
            case DATE, TIMESTAMP ->
                value -> Unfit.unless(
                        value instanceof ZeroDate || Values.isPortable(value), "it is outside the years 1 to 9999");
            case INSTANT ->
                value -> {
                    if (value instanceof ZeroDate) {
                        return;
                    }
                    Instant instant =
                            value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : (Instant) value;
                    Unfit.unless(
                            instant.getEpochSecond() > 0 && instant.isBefore(LAST_INSTANT),
                            "it is outside 1970 to 2038; declare a datetime");
                };
            case TEXT, CHAR, BYTES -> repertoire(type.collation()).andThen(length(spelling.toLowerCase(Locale.ROOT)));
            case ENUM -> members(spelling);
            case OTHER ->
                value -> Unfit.unless(
                        MySqlTypes.bits(type) == 0
                                || value.toString().matches("t|f|0*[01]{1," + MySqlTypes.bits(type) + "}"),
                        "it is not a string of that many bits");
            default -> value -> {};
        };
    }

    private static Consumer<Object> repertoire(@Nullable Collation collation) {
        String characterSet = collation == null ? "utf8mb4" : MySqlCollations.characterSet(collation);
        Predicate<String> holds = switch (characterSet) {
            case "utf8mb4", "utf16", "utf16le", "utf32" -> text -> true;
            case "utf8mb3", "utf8", "ucs2" -> text -> text.codePoints().allMatch(Character::isBmpCodePoint);
            default -> {
                String name = characterSet.equals("latin1") ? "windows-1252" : characterSet;
                Charset charset = Charset.isSupported(name) ? Charset.forName(name) : StandardCharsets.US_ASCII;
                yield text -> charset.newEncoder().canEncode(text);
            }
        };
        String reason = "character set " + characterSet
                + " lacks one of its characters; declare the column with CHARACTER SET utf8mb4";
        return value -> Unfit.unless(!(value instanceof String text) || holds.test(text), reason);
    }

    private static Consumer<Object> length(String spelling) {
        Matcher sized = SIZED.matcher(spelling);
        int limit = sized.matches() ? requireNonNull(BYTES.get(sized.group(1))) : Integer.MAX_VALUE;
        return value -> Unfit.unless(
                value instanceof byte[] bytes
                        ? bytes.length <= limit
                        : value.toString().length() <= limit / 3
                                || value.toString().getBytes(UTF_8).length <= limit,
                "it is too long; declare longtext or longblob");
    }

    private static Consumer<Object> members(String spelling) {
        Set<String> members = Set.copyOf(MySqlTypes.labels(spelling));
        boolean set = spelling.regionMatches(true, 0, "set", 0, 3);
        return value -> Unfit.unless(
                set
                        ? value.equals("")
                                || members.containsAll(List.of(value.toString().split(",", -1)))
                        : members.contains(value.toString()),
                value.equals(MySqlRemoteDialect.AMBIGUOUS_MEMBER)
                        ? "it reads as another value does, since a member is empty; declare the column as text, or import it with import_enum_as_text"
                        : "it is not one of the declared values");
    }
}
