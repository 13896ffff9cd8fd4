package org.fedjdbc.conformance.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.connectors.files.FilesConnector;
import org.fedjdbc.connectors.files.store.LocalStore;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.Scratch;
import org.fedjdbc.connectors.files.store.StoredObject;
import org.junit.jupiter.params.provider.Arguments;

/** An empty place for files, which a test reaches both directly and as server {@code files}. */
final class Shelf implements AutoCloseable {
    final String root;
    final ObjectStore store;
    /** Null unless the shelf is {@link #behind} one. */
    final Relay relay;

    private final String wrapper;
    private final String options;
    private final StringBuilder tables = new StringBuilder();

    private Shelf(String wrapper, String options, Relay relay, String root) {
        this.wrapper = wrapper;
        this.options = options;
        this.relay = relay;
        this.root = root;
        Server server = new Catalog.Source("shelf", catalog(), Path.of(""))
                .parse(BuiltInConnectors.ALL.wrappers())
                .servers()
                .get(0);
        this.store = assertDoesNotThrow(
                () -> ((FilesConnector) server.wrapper()).open(server, new UserMapping(null, "files", Options.NONE)));
    }

    static Shelf folder() {
        try {
            return new Shelf("file_fdw", "", null, LocalStore.key(Files.createTempDirectory("shelf")) + "/");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Shelf behind(Relay relay) {
        return bucket(relay.wrapper(), relay.place() + S3Proxy.LOGIN, relay);
    }

    private static Shelf bucket(String wrapper, String options, Relay relay) {
        return new Shelf(wrapper, options, relay, "fedjdbc-test/" + UUID.randomUUID() + "/");
    }

    /** A real bucket, if variables such as FED_TEST_S3_BUCKET give its server's options. */
    private static Optional<Shelf> real(String service) {
        String start = "FED_TEST_" + service.toUpperCase(Locale.ROOT) + "_";
        String options = System.getenv().keySet().stream()
                .filter(variable -> variable.startsWith(start))
                .map(variable -> "%s '${env:%s}'"
                        .formatted(variable.substring(start.length()).toLowerCase(Locale.ROOT), variable))
                .collect(joining(", "));
        return options.isEmpty() ? Optional.empty() : Optional.of(bucket(service + "_fdw", options, null));
    }

    static Shelf s3() {
        return real("s3")
                .orElseGet(() -> bucket("s3_fdw", S3Proxy.place(S3Proxy.ADDRESS.toString()) + S3Proxy.LOGIN, null));
    }

    /** For what depends on the kind of store, but hardly on the service. OSS takes part only if it is the real one. */
    static Stream<Shelf> folderAndBucket() {
        return each(() -> real("oss"));
    }

    static Stream<Arguments> folderAndBucketFor(Engine... homes) {
        return Stream.of(homes).flatMap(home -> folderAndBucket().map(shelf -> Arguments.of(home, shelf)));
    }

    static Stream<Shelf> all() {
        return each(() -> real("oss").or(() -> Optional.of(behind(new OssRelay()))));
    }

    private static Stream<Shelf> each(Supplier<Optional<Shelf>> oss) {
        return Stream.<Supplier<Optional<Shelf>>>of(() -> Optional.of(folder()), () -> Optional.of(s3()), oss)
                .flatMap(shelf -> shelf.get().stream());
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
            relay.fate = request -> Relay.Fate.SERVED;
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
