package org.fedjdbc.exec.home;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The savepoints of the home's transaction, each with the name that it has on the servers. */
public final class Savepoints {
    /** @param key the JDBC savepoint, or its name in SQL */
    private record Mark(Object key, String name, String remoteName) {}

    private final HomeSession session;
    private final List<Mark> marks = new ArrayList<>();
    private int count;

    Savepoints(HomeSession session) {
        this.session = session;
    }

    public List<String> names() {
        return marks.stream().map(Mark::remoteName).toList();
    }

    String set(Object key, String name) {
        Mark mark = new Mark(key, savepointName(name), "fed_" + ++count);
        marks.add(mark);
        return mark.remoteName();
    }

    public String rollBackTo(Object key) {
        int index = indexOf(key);
        marks.subList(index + 1, marks.size()).clear();
        return marks.get(index).remoteName();
    }

    public String release(Object key) {
        int index = indexOf(key);
        String name = marks.get(index).remoteName();
        marks.subList(index, marks.size()).clear();
        return name;
    }

    void clear() {
        marks.clear();
    }

    /** PostgreSQL tells quoted names apart by their case, and MySQL does not. */
    private String savepointName(String name) {
        return session.hasKnownHome() && session.home().errorsAbortTransaction() ? name : name.toLowerCase(Locale.ROOT);
    }

    private int indexOf(Object key) {
        for (int i = marks.size() - 1; i >= 0; i--) {
            if (marks.get(i).key() == key
                    || (key instanceof String name && marks.get(i).name().equals(savepointName(name)))) {
                return i;
            }
        }
        // The home accepted a savepoint that was set out of sight, as inside a procedure.
        marks.add(0, new Mark(key, "", "fed_unknown"));
        return 0;
    }
}
