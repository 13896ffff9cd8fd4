package org.fedjdbc.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.spi.Drivers;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** A {@code jdbc:fed:} URL and its properties, divided into the driver's own settings and what belongs to the home. */
public record FedUrl(String homeUrl, Properties homeProperties, Map<String, String> settings) {
    public static final String PREFIX = "jdbc:fed:";

    private static final Pattern SETTING = Pattern.compile("([?&;])(fed\\.[^=&;]*)(?:=([^&;]*))?([&;]?)");

    /** A setting in the URL beats the same one in the properties. */
    public static FedUrl parse(String url, @Nullable Properties given) throws SQLException {
        Properties properties = new Properties();
        if (given != null) {
            given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
            properties.putAll(given);
        }
        Map<String, String> settings = new HashMap<>();
        for (Object key : List.copyOf(properties.keySet())) {
            if (key.toString().startsWith(Setting.PREFIX)) {
                settings.put(key.toString(), String.valueOf(properties.remove(key)));
            }
        }
        String rest = url.substring(PREFIX.length());
        for (Matcher setting = SETTING.matcher(rest); setting.find(); setting = SETTING.matcher(rest)) {
            settings.put(setting.group(2), decode(setting.group(2), requireNonNullElse(setting.group(3), "")));
            rest = rest.substring(0, setting.start())
                    + (setting.group(4).isEmpty() ? "" : setting.group(1))
                    + rest.substring(setting.end());
        }
        if (rest.startsWith("jdbc:") || rest.startsWith("fed:") || (rest.startsWith("?") && rest.length() > 1)) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "Write jdbc:fed: and then the home's URL without \"jdbc:\". With no home, the URL takes only fed.* settings.");
        }
        if (rest.isEmpty() || rest.equals("?")) {
            // Tools send a login whether or not the database has any.
            Stream.of("user", "password").forEach(properties::remove);
            return new FedUrl(BuiltInConnectors.ALL.defaultHome(), properties, settings);
        }
        return new FedUrl("jdbc:" + rest, properties, settings);
    }

    private static String decode(String name, String value) throws SQLException {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw SqlState.BAD_CONFIGURATION.exception("In the URL, write % in the value of " + name + " as %25.");
        }
    }

    /** The URL and properties may hold a password. */
    @Override
    public String toString() {
        return PREFIX + Drivers.scheme(homeUrl);
    }
}
