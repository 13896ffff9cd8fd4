package org.fedjdbc.exec.spi;

import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * The settings by which a session reads and writes times. All but the offset are as PostgreSQL spells them.
 *
 * @param offset the zone's at present
 */
public record Styles(String zone, ZoneOffset offset, String intervals, String dates) {
    /** Those of a new session on a server. */
    public static final Styles UTC = of("UTC", ZoneOffset.UTC);

    public Styles {
        zone = zone.matches("(Etc/)?(UTC|GMT)") ? "UTC" : zone;
    }

    /** For a home that has only a zone. Its name is kept if it is a region's, since abbreviations are ambiguous. */
    public static Styles of(String zone, ZoneOffset offset) {
        // In the POSIX form, the sign after the name is reversed.
        String fixed = offset.equals(ZoneOffset.UTC)
                ? "UTC"
                : "<%s>%s"
                        .formatted(
                                offset.getId().replace(":", ""), ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds()));
        boolean region = zone.contains("/") && ZoneId.getAvailableZoneIds().contains(zone);
        return new Styles(region ? zone : fixed, offset, "postgres", "ISO, MDY");
    }
}
