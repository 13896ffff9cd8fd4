package org.fedjdbc.connectors.files.store;

import java.security.SecureRandom;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of the objects that transactions write. Each says how many its transaction added to the table, by which
 * a reader knows that its listing fell in the middle of a commit.
 */
public final class ObjectNames {
    private static final Pattern WRITTEN =
            Pattern.compile("(\\d{8}T\\d{9}Z-\\p{XDigit}{24})-\\d+-of-(\\d{1,9})\\.[a-z.]+");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final SecureRandom RANDOM = new SecureRandom();

    private ObjectNames() {}

    /** No two writers draw the same, so none can overwrite another's objects. */
    static String newTransaction() {
        byte[] unique = new byte[12];
        RANDOM.nextBytes(unique);
        return TIME.format(Instant.now()) + "-" + HexFormat.of().formatHex(unique);
    }

    static String of(String transaction, int number, int count, String extension) {
        return String.format(Locale.ROOT, "%s-%05d-of-%05d%s", transaction, number, count, extension);
    }

    /** Whether a folder, given by its own name, belongs to the table whose folder it is in. */
    public static boolean isPartition(String folder) {
        return folder.indexOf('=') > 0 && !folder.startsWith(".");
    }

    public static boolean isWrittenHere(StoredObject object) {
        return isWrittenHere(object.name());
    }

    static boolean isWrittenHere(String name) {
        return WRITTEN.matcher(name).matches();
    }

    static Optional<String> transactionOf(StoredObject object) {
        Matcher name = WRITTEN.matcher(object.name());
        return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    /** The transactions of which only some objects are among these. */
    static Set<String> incomplete(Collection<StoredObject> objects) {
        Map<String, Integer> missing = new HashMap<>();
        for (StoredObject object : objects) {
            Matcher name = WRITTEN.matcher(object.name());
            if (name.matches()) {
                missing.put(name.group(1), missing.getOrDefault(name.group(1), Integer.parseInt(name.group(2))) - 1);
            }
        }
        missing.values().removeIf(count -> count <= 0);
        return missing.keySet();
    }
}
