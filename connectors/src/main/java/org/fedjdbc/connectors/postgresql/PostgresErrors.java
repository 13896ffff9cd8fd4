package org.fedjdbc.connectors.postgresql;

import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Diagnostics.Item;
import org.fedjdbc.exec.spi.Fault;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Reads PostgreSQL's errors, and makes them as its driver does. */
final class PostgresErrors {
    private static final String PRODUCT = "postgresql";

    /** The first release that has a state of its own for ON DELETE RESTRICT. */
    private static final int TELLS_RESTRICT = 18;

    private final int version;
    private final boolean showsDetail;

    /** @param showsDetail the driver's logServerErrorDetail, which keeps rows' values out of messages if it is off */
    PostgresErrors(int version, boolean showsDetail) {
        this.version = version;
        this.showsDetail = showsDetail;
    }

    static Fault classify(SQLException error) {
        String state = String.valueOf(error.getSQLState());
        if (state.startsWith("57P0") || state.equals("25P03")) {
            return Fault.CONNECTION_LOST;
        }
        ServerErrorMessage fields = fields(error);
        Fault fault = Fault.ofState(error.getSQLState());
        if (fields == null) {
            return fault;
        } else if (fault == Fault.MISSING_PARENT
                && String.valueOf(fields.getMessage()).startsWith("update or delete")) {
            return Fault.HAS_CHILDREN;
        }
        // RAISE may give any state. One of classes 08, 0A and 57 would make a pool evict the home's connection.
        boolean raised = "exec_stmt_raise".equals(fields.getRoutine()) && !state.matches("(0A|57).*");
        return fault == Fault.OTHER && raised ? Fault.RAISED : fault;
    }

    private static @Nullable ServerErrorMessage fields(SQLException error) {
        return error instanceof PSQLException own ? own.getServerErrorMessage() : null;
    }

    static Diagnostics diagnose(SQLException error) {
        ServerErrorMessage fields = fields(error);
        if (fields == null) {
            return Diagnostics.NONE;
        }

        return Diagnostics.NONE
                .with(Item.PRODUCT, PRODUCT)
                .with(Item.STATE, fields.getSQLState())
                .with(Item.MESSAGE, fields.getMessage())
                .with(Item.DETAIL, fields.getDetail())
                .with(Item.HINT, fields.getHint())
                .with(Item.CONTEXT, fields.getWhere())
                .with(Item.SCHEMA, fields.getSchema())
                .with(Item.TABLE, fields.getTable())
                .with(Item.COLUMN, fields.getColumn())
                .with(Item.DATA_TYPE, fields.getDatatype())
                .with(Item.CONSTRAINT, fields.getConstraint());
    }

    /** It always has the fields of a server's error, by which it differs from one that the driver raises by itself. */
    SQLException error(Fault fault, String message, Diagnostics known, @Nullable Throwable cause) {
        boolean asReported = known.own(PRODUCT, Item.STATE).isPresent();
        Optional<String> sentence =
                asReported ? known.get(Item.MESSAGE) : sentence(fault, known).or(() -> known.get(Item.MESSAGE));
        String context = Stream.concat(
                        known.get(Item.CONTEXT).stream(),
                        known
                                .get(Item.SERVER)
                                .filter(server -> sentence.isPresent())
                                .map("server \"%s\""::formatted)
                                .stream())
                .collect(Collectors.joining("\n"));
        String fields = field('S', Optional.of("ERROR"))
                + field('C', Optional.of(state(fault, known)))
                + field('M', Optional.of(sentence.orElse(message)))
                + field('D', asReported || sentence.isEmpty() ? known.get(Item.DETAIL) : Optional.of(message))
                + field('H', known.get(Item.HINT))
                + field('W', Optional.of(context).filter(text -> !text.isEmpty()))
                + field('s', known.get(Item.SCHEMA))
                + field('t', known.get(Item.TABLE))
                + field('c', known.get(Item.COLUMN))
                + field('d', known.get(Item.DATA_TYPE))
                + field('n', known.get(Item.CONSTRAINT));
        SQLException error = new PSQLException(new ServerErrorMessage(fields), showsDetail);
        error.initCause(cause);
        return error;
    }

    private String state(Fault fault, Diagnostics known) {
        return fault == Fault.RESTRICTED
                        && version < TELLS_RESTRICT
                        && known.culprit(fault).isPresent()
                ? Fault.HAS_CHILDREN.state()
                : known.own(PRODUCT, Item.STATE).orElse(fault.state());
    }

    /** In the form of the protocol's ErrorResponse. */
    private static String field(char code, Optional<String> value) {
        return value.map(text -> code + text.replace('\0', ' ') + '\0').orElse("");
    }

    /** A violation in PostgreSQL's words, in which frameworks look for the constraint's name. */
    private static Optional<String> sentence(Fault fault, Diagnostics known) {
        String table = known.get(Item.TABLE).map(" \"%s\""::formatted).orElse("");
        return known.culprit(fault).map(" \"%s\""::formatted).map(culprit -> switch (fault) {
            case DUPLICATE_KEY -> "duplicate key value violates unique constraint" + culprit;
            case MISSING_PARENT -> "insert or update on table" + table + " violates foreign key constraint" + culprit;
            case HAS_CHILDREN, RESTRICTED ->
                "update or delete violates foreign key constraint" + culprit
                        + (table.isEmpty() ? "" : " on table" + table);
            case CHECK_FAILED -> "new row for relation" + table + " violates check constraint" + culprit;
            case NULL_NOT_ALLOWED, NO_DEFAULT ->
                "null value in column" + culprit + (table.isEmpty() ? "" : " of relation" + table)
                        + " violates not-null constraint";
            default -> null;
        });
    }
}
