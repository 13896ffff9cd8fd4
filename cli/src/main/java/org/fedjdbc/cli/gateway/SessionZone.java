package org.fedjdbc.cli.gateway;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.Command;
import org.jspecify.annotations.Nullable;

/**
 * The zone in which the home reads a time that has none. The drivers of PostgreSQL and DuckDB take the application's,
 * and so must the gateway. MySQL's leave the server's in place.
 */
final class SessionZone {
    private final Connection connection;
    private final HomeKind home;
    private @Nullable String chosen;

    SessionZone(Connection connection, HomeKind home) {
        this.connection = connection;
        this.home = home;
    }

    void set(ZoneId zone) throws SQLException {
        if (home.isMySql()) {
            return;
        }
        String name = zone.getId();
        if (!ZoneId.getAvailableZoneIds().contains(name) && zone.normalized() instanceof ZoneOffset offset) {
            // PostgreSQL counts westwards, as POSIX does.
            int seconds = home == HomeKind.POSTGRESQL ? -offset.getTotalSeconds() : offset.getTotalSeconds();
            name = seconds == 0 ? "UTC" : "GMT" + ZoneOffset.ofTotalSeconds(seconds);
        }
        Jdbc.execute(connection, "SET TimeZone = '%s'".formatted(name));
    }

    /** Notes a zone that the client has named in SQL. */
    void ran(List<Command> commands) throws SQLException {
        if (!home.isMySql()
                && commands.stream()
                        .anyMatch(command -> command.modes()
                                .matches("set (session |local |global )?time ?zone (?!(to )?(default|local)$).*"))) {
            chosen = current();
        }
    }

    /** The zone, if the client has named it and no rollback or RESET has undone that. */
    Optional<String> chosen() throws SQLException {
        return chosen != null && chosen.equals(current()) ? Optional.of(chosen) : Optional.empty();
    }

    /** Whether the clocks of the zone show this reading twice, as summer time ends. */
    static boolean repeats(String zone, LocalDateTime reading) {
        return ZoneId.getAvailableZoneIds().contains(zone)
                && ZoneId.of(zone).getRules().getValidOffsets(reading).size() > 1;
    }

    private String current() throws SQLException {
        return Jdbc.query(connection, "SELECT current_setting('TimeZone')", row -> row.getString(1))
                .get(0);
    }
}
