package org.fedjdbc.exec.spi;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** How one home declares the columns that are imported into it. */
@FunctionalInterface
public interface ImportedTypes {
    /**
     * The type as the catalog file takes it. Text gets a collation under which comparisons can use the server's index.
     *
     * @param options those of the import
     */
    String declare(RemoteRelation.Attribute column, Options options) throws SQLException;

    /** The home's counterpart of an enum, or of a type that the standard lacks. Without one, the column is text. */
    default Optional<String> counterpart(RemoteRelation.Attribute column, Options options) throws SQLException {
        return Optional.empty();
    }

    /** Whether {@code <} on the column's counterpart means what it does on the server. */
    default boolean comparesAlike(RemoteRelation.Attribute column) {
        return true;
    }

    default boolean hasInvisibleColumns() {
        return false;
    }

    /** Whether the import asks for plain text, which compares as text does. */
    static boolean asText(RemoteRelation.Attribute column, Options options) {
        return options.flag("import_as_text").orElse(false)
                || (column.type().is(Kind.ENUM)
                        && options.flag("import_enum_as_text").orElse(false));
    }

    /** An enum as MySQL and DuckDB declare one. Nothing if they might read one of its labels otherwise. */
    static Optional<String> inlineEnum(RemoteRelation.Attribute column) {
        List<String> labels = column.labels();
        boolean plain = labels.stream().allMatch(label -> label.matches("[\\x20-\\uD7FF&&[^\\\\\\p{Cntrl}]]*(?<! )"));
        return labels.isEmpty() || !plain
                ? Optional.empty()
                : Optional.of(labels.stream().map(Constants::quote).collect(Collectors.joining(",", "enum(", ")")));
    }

    /** The column's standard type without its collation; text if there is none. */
    static SqlType standard(RemoteRelation.Attribute column) {
        SqlType type = column.type();
        return type.is(Kind.OTHER) || type.is(Kind.ENUM)
                ? SqlType.of(Kind.TEXT)
                : type.collated(null).spelled(null);
    }
}
