package org.fedjdbc.connectors.files.csv;

import java.io.IOException;

/** A place in a file that cannot be read as its table is declared. The message shows no value. */
public final class Malformed extends IOException {
    private static final long serialVersionUID = 1;

    /** @param place such as {@code line 3, column "id"}; empty for the whole file */
    public Malformed(String file, String place, String problem) {
        super("%s%s: %s.".formatted(file, place.isEmpty() ? "" : ", " + place, problem));
    }
}
