package org.fedjdbc.connectors.oracle;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.exec.value.Unfit;

/** Converts between the text of Oracle's intervals and that of PostgreSQL's and DuckDB's, where each field has its own sign. */
final class OracleIntervals {
    private static final Pattern ORACLE = Pattern.compile("\\+?(-?)(\\d+)([- ])(.+)");
    private static final Pattern HOME = Pattern.compile(
            "(?:([+-]?\\d+) years? ?)?(?:([+-]?\\d+) mon(?:th)?s? ?)?(?:([+-]?\\d+) days? ?)?(?:([+-]?)(\\d+):(\\d+):([\\d.]+))?");

    private OracleIntervals() {}

    static String forHome(String text) {
        Matcher parts = ORACLE.matcher(text.strip());
        Unfit.unless(parts.matches(), "it is not an interval");
        Unfit.unless(!text.matches(".*\\.\\d{6}0*[1-9].*"), "its seconds have too many digits");
        return (parts.group(3).equals("-") ? "%1$s%2$s years %1$s%3$s months" : "%1$s%2$s days %1$s%3$s")
                .formatted(parts.group(1), parts.group(2), parts.group(4));
    }

    /** In ISO 8601, which TO_YMINTERVAL and TO_DSINTERVAL take. */
    static String forOracle(String text, boolean yearToMonth) {
        Matcher parts = HOME.matcher(text.strip());
        Unfit.unless(!text.isBlank() && parts.matches(), "it is not an interval in PostgreSQL's default style");
        long months = 12 * number(parts, 1) + number(parts, 2);
        BigDecimal clock = new BigDecimal(requireNonNullElse(parts.group(7), "0"))
                .add(BigDecimal.valueOf(3600 * number(parts, 5) + 60 * number(parts, 6)));
        BigDecimal seconds =
                BigDecimal.valueOf(86_400 * number(parts, 3)).add("-".equals(parts.group(4)) ? clock.negate() : clock);
        Unfit.unless(
                yearToMonth ? seconds.signum() == 0 : months == 0,
                yearToMonth ? "it has days or seconds" : "it has months");
        if (yearToMonth) {
            return (months < 0 ? "-P" : "P") + Math.abs(months) / 12 + "Y" + Math.abs(months) % 12 + "M";
        }
        BigDecimal[] days = seconds.abs().divideAndRemainder(BigDecimal.valueOf(86_400));
        return (seconds.signum() < 0 ? "-P" : "P") + days[0].toBigInteger() + "DT" + days[1].toPlainString() + "S";
    }

    private static long number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
    }
}
