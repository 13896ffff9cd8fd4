package org.fedjdbc.connectors.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.OptionFormat;
import org.fedjdbc.catalog.Options;

/**
 * How a table's CSV files are written. The options and their defaults are those of PostgreSQL's COPY.
 *
 * @param quote {@link #NONE} if no field is quoted
 * @param escape what comes before a quote inside quotes
 */
public record CsvFormat(Charset encoding, char delimiter, char quote, char escape, String nullText, Header header) {
    /** A character that UTF-8 text has no byte for. */
    public static final char NONE = 0xF8;

    public static final CsvFormat STANDARD = new CsvFormat(UTF_8, ',', '"', '"', "", Header.ABSENT);

    public enum Header {
        /** There is none, unless the option was forgotten. */
        UNSTATED,
        ABSENT,
        PRESENT,
        /** It must name the declared columns. */
        MATCHING;

        public boolean isWritten() {
            return this == PRESENT || this == MATCHING;
        }
    }

    public static CsvFormat of(Options options) {
        char delimiter = options.find("delimiter").map(CsvFormat::character).orElse(',');
        char quote = options.find("quote")
                .map(option -> option.value().isEmpty() ? NONE : character(option))
                .orElse('"');
        char escape = options.find("escape").map(CsvFormat::character).orElse(quote);
        String nullText = options.text("null").orElse("");
        if (delimiter == quote || delimiter == escape) {
            throw blame(options, "delimiter", "quote", "escape")
                    .error("The delimiter must differ from the quote and the escape.");
        }
        if (nullText.chars().anyMatch(c -> c == delimiter || c == quote || c == '\r' || c == '\n')) {
            throw blame(options, "null").error("Option \"null\" cannot hold the delimiter, the quote or a line break.");
        }
        Header header = options.choice("header")
                .map(choice -> choice.equals("match")
                        ? Header.MATCHING
                        : OptionFormat.ON.contains(choice) ? Header.PRESENT : Header.ABSENT)
                .orElse(Header.UNSTATED);
        return new CsvFormat(
                options.find("encoding").map(CsvFormat::charset).orElse(UTF_8),
                delimiter,
                quote,
                escape,
                nullText,
                header);
    }

    private static Location blame(Options options, String... names) {
        return Stream.of(names)
                .flatMap(name -> options.find(name).stream())
                .findFirst()
                .orElseThrow()
                .location();
    }

    private static char character(Option option) {
        String value = option.value().equals("\\t") ? "\t" : option.value();
        if (!value.matches("[\\x01-\\x7F&&[^\\r\\n]]")) {
            throw option.location()
                    .error("Option \"%s\" must be one ASCII character, and no line break. Write a tab as '\\t'."
                            .formatted(option.name()));
        }
        return value.charAt(0);
    }

    /** Java knows most of PostgreSQL's names. */
    private static Charset charset(Option option) {
        String name = OptionFormat.normalize(option.value())
                .replaceFirst("^win(\\d+)$", "windows-$1")
                .replaceFirst("^iso_8859_", "iso-8859-")
                .replaceFirst("^koi8([ru])$", "koi8-$1")
                .replaceFirst("^unicode$", "utf-8");
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw option.location()
                    .error("Option \"encoding\" must name a character set, such as UTF8, GBK or WIN1252.");
        }
    }
}
