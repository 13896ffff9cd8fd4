package org.fedjdbc.connectors.files.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that a transaction does to the folders of one store. Each folder gets a copy, with paths that start at that
 * folder, so that it can be moved or mounted elsewhere.
 *
 * @param branch its name in a commit of several databases; empty if it commits alone
 * @param folders the first holds the decision
 * @param added each with the key that it is staged at
 */
record CommitRecord(
        String id, String branch, List<String> folders, List<StoredObject> added, List<StoredObject> removed) {
    static final String FORMAT = "fedjdbc-commit 1";

    /** The paths are URL-encoded, and so hold no spaces. */
    byte[] write(String folder) {
        List<String> lines = new ArrayList<>(List.of(FORMAT, "branch " + branch));
        folders.forEach(each -> lines.add("folder " + relative(folder, each)));
        added.forEach(object -> lines.add("add " + relative(folder, object.key()) + " " + object.size() + " "
                + relative(folder, requireNonNull(object.stagedAt()))));
        removed.forEach(object -> lines.add("remove " + relative(folder, object.key()) + " " + object.size() + " "
                + URLEncoder.encode(object.version(), UTF_8)));
        return (String.join("\n", lines) + "\n").getBytes(UTF_8);
    }

    /** @param location names the record in errors */
    static CommitRecord read(String id, String folder, byte[] content, String location) throws IOException {
        List<String[]> lines = new String(content, UTF_8)
                .lines()
                .map(line -> line.split(" ", -1))
                .toList();
        if (lines.size() < 3 || !String.join(" ", lines.get(0)).equals(FORMAT)) {
            throw new IOException(location + " is damaged, or was written by a later version of FedJDBC.");
        }
        try {
            CommitRecord record =
                    new CommitRecord(id, lines.get(1)[1], new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            for (String[] line : lines.subList(2, lines.size())) {
                String key = absolute(folder, line[1]);
                switch (line[0]) {
                    case "folder" -> record.folders.add(key);
                    case "add" ->
                        record.added.add(StoredObject.staged(
                                record.inside(key), Long.parseLong(line[2]), record.inside(absolute(folder, line[3]))));
                    case "remove" ->
                        record.removed.add(new StoredObject(
                                record.inside(key),
                                Long.parseLong(line[2]),
                                URLDecoder.decode(line[3], UTF_8),
                                Instant.EPOCH));
                    default -> throw new IllegalArgumentException(line[0]);
                }
            }
            return record;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException(location + " is damaged.", e);
        }
    }

    private String inside(String key) {
        if (folders.stream().noneMatch(key::startsWith) || key.contains("/../")) {
            throw new IllegalArgumentException(key);
        }
        return key;
    }

    private static String relative(String folder, String key) {
        String base = folder;
        StringBuilder up = new StringBuilder("./");
        for (; !key.startsWith(base); base = parent(base)) {
            up.append("../");
        }
        return URLEncoder.encode(up + key.substring(base.length()), UTF_8).replace("%2F", "/");
    }

    private static String absolute(String folder, String encoded) {
        String base = folder;
        String rest = URLDecoder.decode(encoded, UTF_8).substring("./".length());
        for (; rest.startsWith("../"); rest = rest.substring("../".length())) {
            base = parent(base);
        }
        return base + rest;
    }

    private static String parent(String folder) {
        return folder.substring(0, folder.lastIndexOf('/', folder.length() - 2) + 1);
    }

    /** Changes a listing, by key, into what it will be once the transaction is carried out. */
    void applyTo(Map<String, StoredObject> objects) {
        removed.forEach(
                object -> objects.computeIfPresent(object.key(), (key, now) -> object.isSameAs(now) ? null : now));
        added.forEach(object -> objects.putIfAbsent(object.key(), object));
    }
}
