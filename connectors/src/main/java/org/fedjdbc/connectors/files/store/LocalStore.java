package org.fedjdbc.connectors.files.store;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/** The file system as an object store. A key is an absolute path. */
public final class LocalStore implements ObjectStore {
    public static String key(Path path) {
        return path.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
    }

    @Override
    public List<StoredObject> list(String prefix, Predicate<String> enter) throws IOException {
        List<StoredObject> found = new ArrayList<>();
        while (!collect(Path.of(prefix), enter, found)) {
            found.clear();
        }
        found.sort(Comparator.comparing(StoredObject::key));
        return found;
    }

    /** False if a data file went meanwhile, since those that replace it may then have been missed. */
    private static boolean collect(Path folder, Predicate<String> enter, List<StoredObject> found) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                BasicFileAttributes attributes = attributes(entry).orElse(null);
                String name = entry.getFileName().toString();
                if (attributes == null) {
                    if (ObjectNames.isWrittenHere(name)) {
                        return false;
                    }
                } else if (attributes.isRegularFile()) {
                    found.add(object(entry, attributes));
                } else if (attributes.isDirectory() && enter.test(name) && !collect(entry, enter, found)) {
                    return false;
                }
            }
        } catch (NoSuchFileException e) {
            // As in a bucket, a folder that is not there has no objects.
        }
        return true;
    }

    private static Optional<BasicFileAttributes> attributes(Path path) throws IOException {
        try {
            return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
        } catch (NoSuchFileException e) {
            if (Files.isSymbolicLink(path)) {
                throw new IOException(path + " is a link to a file that does not exist.", e);
            }
            return Optional.empty();
        }
    }

    private static StoredObject object(Path path, BasicFileAttributes attributes) {
        Instant modified = attributes.lastModifiedTime().toInstant();
        return new StoredObject(
                key(path), attributes.size(), modified.toEpochMilli() + "." + modified.getNano(), modified);
    }

    @Override
    public Optional<StoredObject> find(String key) throws IOException {
        return attributes(Path.of(key))
                .filter(BasicFileAttributes::isRegularFile)
                .map(found -> object(Path.of(key), found));
    }

    @Override
    public void read(StoredObject object, long offset, byte[] into, int from, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(into, from, length);
        try (FileChannel file = FileChannel.open(Path.of(object.key()))) {
            file.position(offset);
            while (buffer.hasRemaining()) {
                if (file.read(buffer) < 0) {
                    throw new ObjectChanged(object.key());
                }
            }
        } catch (NoSuchFileException e) {
            throw new ObjectChanged(object.key());
        }
        if (find(object.key()).filter(object::isSameAs).isEmpty()) {
            throw new ObjectChanged(object.key());
        }
    }

    @Override
    public void put(String key, Path content) throws IOException {
        try (InputStream in = Files.newInputStream(content)) {
            put(key, in);
        }
    }

    @Override
    public void put(String key, byte[] content) throws IOException {
        put(key, new ByteArrayInputStream(content));
    }

    /** A new file, unlike one moved from the scratch folder, gets the permissions that its folder gives. */
    private static void put(String key, InputStream content) throws IOException {
        Path target = Path.of(key);
        Path partial = folderOf(target).resolve("." + UUID.randomUUID() + ".partial");
        try {
            try (FileChannel file =
                    FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                content.transferTo(Channels.newOutputStream(file));
                file.force(true);
            }
            rename(partial, target);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    @Override
    public boolean move(String from, String to) throws IOException {
        try {
            rename(Path.of(from), Path.of(to));
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private static void rename(Path from, Path to) throws IOException {
        Path folder = folderOf(to);
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        flush(folder);
    }

    private static Path folderOf(Path file) throws IOException {
        return makeFolder(requireNonNull(file.getParent()));
    }

    /** Makes a folder if need be, so that it outlasts a loss of power. */
    public static Path makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = folderOf(folder);
            Files.createDirectories(folder);
            flush(parent);
        }
        return folder;
    }

    private static void flush(Path folder) throws IOException {
        // Windows cannot open a folder, and journals its changes by itself.
        if (File.separatorChar == '/') {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }

    @Override
    public void delete(List<String> keys) throws IOException {
        Set<Path> folders = new HashSet<>();
        for (String key : keys) {
            if (Files.deleteIfExists(Path.of(key))) {
                folders.add(requireNonNull(Path.of(key).getParent()));
            }
        }
        for (Path folder : folders) {
            flush(folder);
        }
    }

    @Override
    public String locate(String key) {
        return key;
    }

    @Override
    public Optional<Path> file(String key) {
        return Optional.of(Path.of(key));
    }

    @Override
    public boolean hasFolder(String folder) {
        return Files.isDirectory(Path.of(folder));
    }
}
