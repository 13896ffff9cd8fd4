package org.fedjdbc.exec.value;

import java.util.List;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.type.SqlType;

/** How much memory rows can take, going by their types alone. */
public final class Widths {
    /** What one fetch from a database may bring, besides a row that is larger by itself. */
    public static final long FETCH_BYTES =
            Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 32);

    /** Rows that cannot be wider than this may be counted rather than weighed. */
    private static final int NARROW_ROW = 2048;

    private static final int OVERHEAD_PER_VALUE = 40;

    private Widths() {}

    public static long most(SqlType type) {
        return OVERHEAD_PER_VALUE
                + switch (type.kind()) {
                    case TEXT, CHAR, BYTES -> type.size() == SqlType.ANY ? Integer.MAX_VALUE : (long) type.size();
                    case JSON, OTHER -> Integer.MAX_VALUE;
                    default -> 0L;
                };
    }

    public static boolean mayBeWide(List<Fragment.Output> columns) {
        long content = 0;
        for (Fragment.Output column : columns) {
            content += most(column.type()) - OVERHEAD_PER_VALUE;
        }
        return content > NARROW_ROW;
    }
}
