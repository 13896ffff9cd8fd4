package org.fedjdbc.cli.gateway;

import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.spi.Jdbc;
import org.jspecify.annotations.Nullable;

/** Which parameters of a statement the home takes as times with a zone. It is asked once, and only if need be. */
final class ZonedParameters {
    private static final Set<String> ZONED_WORDS =
            Set.of("timestamptz", "timetz", "zone", "now", "current_timestamp", "current_time", "to_timestamp");

    private final HomeConnection connection;
    private final HomeKind home;
    private final String sql;
    private final StatementText text;
    private @Nullable List<String> types;
    private @Nullable Boolean touchesZones;

    ZonedParameters(HomeConnection connection, HomeKind home, String sql, StatementText text) {
        this.connection = connection;
        this.home = home;
        this.sql = sql;
        this.text = text;
    }

    boolean isZoned(int index) throws SQLException {
        return isZoned(type(index));
    }

    /** Where the home cannot tell a parameter's type, any zoned column or word of the statement counts. */
    boolean mayBeZoned(int index) throws SQLException {
        // A value that is cast to timestamp may still go on to a zoned column.
        if (home.isMySql()
                || (type(index).matches("timestamp(_[mn]?s)?|date|time") && !text.hasAny(Set.of("timestamp")))) {
            return false;
        }
        return isZoned(index) || touchesZones();
    }

    private static boolean isZoned(@Nullable String type) {
        return type != null && type.toLowerCase(Locale.ROOT).matches(".*(timestamptz|timetz|with time zone).*");
    }

    private String type(int index) throws SQLException {
        if (types == null) {
            types = describe();
        }
        return index <= types.size() ? types.get(index - 1) : "";
    }

    /** On a statement of its own, since PostgreSQL's driver would report the types of values already bound. */
    private List<String> describe() throws SQLException {
        // Without its values a sound statement may fail to be described, which would fail a transaction.
        boolean guarded = home == HomeKind.POSTGRESQL
                && connection.session().transaction().isOpen();
        if (guarded) {
            Jdbc.execute(connection.session().connection(), "SAVEPOINT fed_describe");
        }
        List<String> names = new ArrayList<>();
        Jdbc.attempt("describe parameters", () -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                ParameterMetaData parameters = statement.getParameterMetaData();
                for (int i = 1; i <= parameters.getParameterCount(); i++) {
                    names.add(String.valueOf(parameters.getParameterTypeName(i)).toLowerCase(Locale.ROOT));
                }
            }
        });
        if (guarded) {
            Jdbc.execute(connection.session().connection(), "ROLLBACK TO fed_describe; RELEASE fed_describe");
        }
        return names;
    }

    private boolean touchesZones() throws SQLException {
        if (touchesZones == null) {
            boolean found = text.hasAny(ZONED_WORDS);
            for (String table : text.possibleTables()) {
                found = found
                        || Jdbc.rows(
                                        connection.getMetaData().getColumns(null, null, table, "%"),
                                        column -> isZoned(column.getString("TYPE_NAME")))
                                .contains(true);
            }
            touchesZones = found;
        }
        return touchesZones;
    }
}
