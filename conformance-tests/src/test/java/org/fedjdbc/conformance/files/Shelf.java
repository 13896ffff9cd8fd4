package org.fedjdbc.conformance.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.connectors.files.oss.OssStore;
import org.fedjdbc.connectors.files.store.LocalStore;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.Scratch;
import org.fedjdbc.connectors.files.store.StoredObject;

/** An empty place for files, which a test reaches both directly and as server {@code files}. */
final class Shelf implements AutoCloseable {
    final String root;
    final ObjectStore store;
    /** Null for a folder or a real bucket. */
    final OssRelay relay;

    private final String wrapper;
    private final String options;
    private final StringBuilder tables = new StringBuilder();

    private Shelf(String wrapper, String options, OssRelay relay, String root) {
        this.wrapper = wrapper;
        this.options = options;
        this.relay = relay;
        this.root = root;
        Server server = new Catalog.Source("shelf", catalog(), Path.of(""))
                .parse(BuiltInConnectors.ALL.wrappers())
                .servers()
                .get(0);
        this.store = options.isEmpty()
                ? new LocalStore()
                : OssStore.open(server, new UserMapping(null, "files", new Options(Map.of())));
    }

    static Shelf folder() {
        try {
            return new Shelf("file_fdw", "", null, LocalStore.key(Files.createTempDirectory("shelf")) + "/");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Shelf relayed() {
        OssRelay relay = new OssRelay();
        return new Shelf("oss_fdw", relay.options(), relay, "fedjdbc-test/" + UUID.randomUUID() + "/");
    }

    /** The real one that FED_TEST_OSS_HOST, _BUCKET, _ID, _KEY and perhaps _REGION and _SECURITY_TOKEN name, or else the stand-in. */
    static Shelf bucket() {
        String options = Stream.of("HOST", "BUCKET", "ID", "KEY", "REGION", "SECURITY_TOKEN")
                .filter(name -> System.getenv("FED_TEST_OSS_" + name) != null)
                .map(name -> "%s '${env:FED_TEST_OSS_%s}'".formatted(name.toLowerCase(Locale.ROOT), name))
                .collect(joining(", "));
        return options.isEmpty()
                ? relayed()
                : new Shelf("oss_fdw", options, null, "fedjdbc-test/" + UUID.randomUUID() + "/");
    }

    static Stream<Shelf> both() {
        return Stream.<Supplier<Shelf>>of(Shelf::folder, Shelf::bucket).map(Supplier::get);
    }

    /** A table in the folder of its own name. */
    Shelf table(String name, String columns, String... more) {
        return declare(
                name,
                columns,
                Stream.concat(Stream.of("dir '" + root + name + "/'"), Stream.of(more))
                        .filter(option -> !option.isEmpty())
                        .collect(joining(", ")));
    }

    Shelf declare(String name, String columns, String tableOptions) {
        tables.append(
                "CREATE FOREIGN TABLE %s (%s) SERVER files OPTIONS (%s);\n".formatted(name, columns, tableOptions));
        return this;
    }

    String catalog(String... serverOptions) {
        String all = Stream.concat(Stream.of(options), Stream.of(serverOptions))
                .filter(option -> !option.isEmpty())
                .collect(joining(", "));
        return "CREATE SERVER files FOREIGN DATA WRAPPER %s%s;\n%s"
                .formatted(wrapper, all.isEmpty() ? "" : " OPTIONS (" + all + ")", tables);
    }

    Shelf put(String key, String text) throws IOException {
        return put(key, text.getBytes(UTF_8));
    }

    Shelf put(String key, byte[] content) throws IOException {
        store.put(root + key, content);
        return this;
    }

    byte[] get(String key) throws IOException {
        StoredObject object = store.find(root + key).orElseThrow();
        byte[] content = new byte[(int) object.size()];
        store.read(object, 0, content, 0, content.length);
        return content;
    }

    /** Everything but the mark that names a folder. */
    List<String> keys() throws IOException {
        return store.list(root, folder -> true).stream()
                .map(object -> object.key().substring(root.length()))
                .filter(key -> !key.endsWith(".folder"))
                .toList();
    }

    @Override
    public void close() throws IOException {
        if (relay != null) {
            relay.fate = request -> OssRelay.Fate.SERVED;
            relay.afterEffect = request -> {};
            relay.token = null;
        }
        try (store;
                relay) {
            store.delete(store.list(root, folder -> true).stream()
                    .map(StoredObject::key)
                    .toList());
            store.file(root).ifPresent(Scratch::remove);
        }
    }

    @Override
    public String toString() {
        return wrapper;
    }
}
