package org.fedjdbc.connectors.files.store;

import java.io.IOException;

/** An object was replaced or removed after it was listed. */
public final class ObjectChanged extends IOException {
    private static final long serialVersionUID = 1;

    public ObjectChanged(String location) {
        super(location + " was changed or removed while it was being read.");
    }
}
