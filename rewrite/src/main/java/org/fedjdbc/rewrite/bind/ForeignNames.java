package org.fedjdbc.rewrite.bind;

import java.util.Collection;

/** A quick test of whether a statement could name a foreign table at all. Most of an application's cannot. */
public final class ForeignNames {
    /** An open-addressed set of the hashes of each name's first word. A collision only costs a closer look. */
    private final int[] hashes;

    private final boolean anyWithoutWord;

    public ForeignNames(Collection<String> names) {
        hashes = new int[Integer.highestOneBit(names.size() + 1) * 8];
        names.stream().mapToInt(name -> word(name, 0)).forEach(hash -> hashes[slot(hash)] = hash);
        anyWithoutWord = names.stream().anyMatch(name -> word(name, 0) == 0);
    }

    public boolean mayOccurIn(String sql) {
        int hash = 0;
        for (int i = 0; i <= sql.length(); i++) {
            if (i < sql.length() && isWordPart(sql.charAt(i))) {
                hash = extend(hash, sql.charAt(i));
            } else if (hash != 0) {
                if (has(hash)) {
                    return true;
                }
                hash = 0;
            }
        }
        return anyWithoutWord;
    }

    /**
     * Whether the statement could hold {@code table@server}, with these as the servers' names. Another name counts
     * too, so that it can be reported, unless it looks like part of a string, as a mail address does.
     */
    public boolean mayBeLinkedIn(String sql) {
        int quotes = 0;
        int counted = 0;
        for (int at = sql.indexOf('@', 1); at > 0 && at + 1 < sql.length(); at = sql.indexOf('@', at + 1)) {
            for (; counted < at; counted++) {
                quotes += sql.charAt(counted) == '\'' ? 1 : 0;
            }
            boolean attached = isWordPart(sql.charAt(at - 1)) || "\"`$".indexOf(sql.charAt(at - 1)) >= 0;
            int server = word(sql, "\"`".indexOf(sql.charAt(at + 1)) >= 0 ? at + 2 : at + 1);
            if (attached && (server == 0 ? anyWithoutWord : quotes % 2 == 0 || has(server))) {
                return true;
            }
        }
        return false;
    }

    private boolean has(int hash) {
        return hashes[slot(hash)] != 0;
    }

    private int slot(int hash) {
        int slot = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(hashes.length - 1);
        while (hashes[slot] != 0 && hashes[slot] != hash) {
            slot = (slot + 1) & (hashes.length - 1);
        }
        return slot;
    }

    private static int word(String text, int start) {
        int hash = 0;
        for (int i = start; i < text.length() && isWordPart(text.charAt(i)); i++) {
            hash = extend(hash, text.charAt(i));
        }
        return hash;
    }

    /** Never zero, which stands for no word. */
    private static int extend(int hash, char letter) {
        return (hash * 31 + (letter < 0x80 ? letter | 0x20 : Character.toLowerCase(letter))) * 2 + 1;
    }

    private static boolean isWordPart(char c) {
        return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c >= '0' && c <= '9') || c >= 0x80;
    }
}
