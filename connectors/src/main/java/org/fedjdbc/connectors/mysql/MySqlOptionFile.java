package org.fedjdbc.connectors.mysql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.OptionFormat;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Spelling;

/** Reads the client's settings from a MySQL option file. Errors quote nothing from it, since any line may be a password. */
final class MySqlOptionFile {
    private static final Set<String> CLIENT_GROUPS = Set.of("client", "client-server", "client-mariadb");
    private static final Set<String> VALUES = Set.of(
            "host",
            "port",
            "user",
            "password",
            "database",
            "socket",
            "protocol",
            "init_command",
            "connect_timeout",
            "ssl_mode",
            "ssl_ca",
            "ssl_capath",
            "ssl_cert",
            "ssl_key",
            "ssl_cipher",
            "tls_version");
    private static final Set<String> FLAGS = Set.of("ssl", "ssl_verify_server_cert");
    /** These concern the C library or the command-line programs. */
    private static final Set<String> NO_EFFECT = Set.of(
            "default_character_set",
            "character_sets_dir",
            "compress",
            "compression_algorithms",
            "max_allowed_packet",
            "net_buffer_length",
            "plugin_dir",
            "default_auth",
            "local_infile",
            "secure_auth",
            "reconnect",
            "auto_rehash",
            "no_auto_rehash",
            "no_beep",
            "pager",
            "prompt",
            "show_warnings",
            "binary_as_hex");

    private static final Pattern GROUP = Pattern.compile("\\[([^]]+)]\\h*(?:[#;].*)?");
    private static final Pattern INCLUDE = Pattern.compile("!include(dir)?\\h+(.+)");
    /** A value ends at the first # outside quotes. */
    private static final Pattern ENTRY = Pattern.compile("""
            ([\\w-]++)\\h*+(?:=((?:"(?:\\\\.|[^"\\\\])*+"|'(?:\\\\.|[^'\\\\])*+'|["'].*+|[^#])*+))?(?:#.*)?""");

    private static final Pattern ESCAPE = Pattern.compile("\\\\[btnrs\\\\\"']");
    private static final int MOST_FILES = 100;

    private final Option source;
    private final Map<String, Option> options = new HashMap<>();
    private boolean hasClientGroup;
    private int files;

    private MySqlOptionFile(Option source) {
        this.source = source;
    }

    /** The stated options, under those of the file that they name. It is read anew on each call. */
    static Options over(Options stated) {
        return stated.with(
                stated.find("mysql_default_file").map(MySqlOptionFile::read).orElse(Map.of()));
    }

    /** The options, by the names that a catalog would give them. */
    private static Map<String, Option> read(Option source) {
        MySqlOptionFile reader = new MySqlOptionFile(source);
        reader.readFile(source.path());
        if (!reader.hasClientGroup) {
            throw source.location().error("The file of option \"mysql_default_file\" has no [client] group.");
        }
        reader.requireTcp();
        return reader.options;
    }

    private void readFile(Path file) {
        if (++files > MOST_FILES) {
            throw source.location()
                    .error("The option file includes itself, or more than %d files.".formatted(MOST_FILES));
        }
        String group = null;
        int number = 0;
        for (String written : source.read(file).lines().toList()) {
            Location location = new Location(file.toString(), ++number, 1);
            String line = trim(written);
            Matcher header = GROUP.matcher(line);
            Matcher include = INCLUDE.matcher(line);
            if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
                continue;
            }
            if (header.matches()) {
                group = trim(header.group(1)).toLowerCase(Locale.ROOT);
                hasClientGroup |= CLIENT_GROUPS.contains(group);
            } else if (include.matches()) {
                Path included = file.resolveSibling(include.group(2));
                (include.group(1) == null ? List.of(included) : filesIn(included, location)).forEach(this::readFile);
            } else if (group == null || line.startsWith("[") || line.startsWith("!")) {
                throw location.error("Expected a group, such as [client].");
            } else if (CLIENT_GROUPS.contains(group)) {
                entry(line, location, Catalog.folderOf(file));
            }
        }
    }

    private static List<Path> filesIn(Path folder, Location location) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".cnf"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw location.error("This folder cannot be read.");
        }
    }

    private void entry(String line, Location location, Path folder) {
        Matcher entry = ENTRY.matcher(line);
        if (!entry.matches()) {
            throw location.error("Expected a line such as host=db.");
        }
        String key = entry.group(1).toLowerCase(Locale.ROOT).replace('-', '_');
        String name = key.replaceFirst("^(loose_)?(skip_|disable_|enable_)?", "");
        String value = entry.group(2);
        if (FLAGS.contains(name)) {
            boolean on = value == null
                    || OptionFormat.readFlag(new Option(name, unquote(value, location), location, folder, true));
            options.put(
                    name,
                    new Option(
                            name, Boolean.toString(on != key.matches(".*(skip|disable)_.*")), location, folder, true));
        } else if (VALUES.contains(name)) {
            if (value == null) {
                throw location.error("Option \"%s\" needs a value.".formatted(name));
            }
            options.put(name, new Option(name, unquote(value, location), location, folder, true));
        } else if (name.matches("(ssl|tls)_(crl|crlpath|fp|fplist|passphrase|fips_mode|ciphersuites)")) {
            throw location.error("This TLS option cannot be honoured, because the JDBC drivers have no such setting.");
        } else if (!NO_EFFECT.contains(name) && (!key.startsWith("loose_") || name.matches("(ssl|tls).*"))) {
            throw location.error("Unknown option.%s".formatted(Spelling.hint(name, VALUES)));
        }
    }

    private static String unquote(String written, Location location) {
        String value = trim(written);
        if (value.matches("[‘“„].*[’”“]")) {
            throw location.error("This value is in typographic quotes. Type \" around it.");
        }
        if (value.matches("([\"']).*\\1")) {
            value = value.substring(1, value.length() - 1);
        } else if (value.matches("[\"'].*")) {
            throw location.error("This value has no closing quote.");
        }
        return ESCAPE.matcher(value)
                .replaceAll(escape -> Matcher.quoteReplacement(escape.group().translateEscapes()));
    }

    private static String trim(String text) {
        return text.replaceAll("^\\h+|(?<!\\h)\\h+$", "");
    }

    /** Where MySQL's own client would take a socket file, the default port may well be another server's. */
    private void requireTcp() {
        Options given = new Options(options);
        boolean local = given.choice("host").filter("localhost"::equals).isPresent() && !options.containsKey("port");
        Optional<Option> other =
                given.find("protocol").or(() -> given.find("socket").filter(socket -> local));
        if (other.isPresent() && !other.get().value().equalsIgnoreCase("tcp")) {
            throw other.get().location().error("The JDBC drivers connect by TCP only. Give a host and a port.");
        }
    }
}
