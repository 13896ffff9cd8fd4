package org.fedjdbc.exec.check;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Column;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Spelling;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Constants;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.exec.spi.TableFacts;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * Compares one declared table with what its server has.
 *
 * @param described the dictionary's view of it; null for a query, which is in no dictionary
 * @param constrained false for a view or a query, which cannot have constraints
 */
record TableCheck(
        Table table,
        RemoteTable remote,
        @Nullable RemoteRelation described,
        boolean constrained,
        Dictionary dictionary,
        ImportedTypes types) {

    List<Finding> run() throws SQLException {
        List<Finding> findings = new ArrayList<>();
        for (int i = 0; i < table.fields().size(); i++) {
            Table.Field field = table.fields().get(i);
            RemoteTable.RemoteColumn actual = remote.columns().get(i);
            if (actual == null) {
                List<String> known =
                        columns().map(RemoteRelation.Attribute::name).toList();
                findings.add(Finding.fault(
                        field.declaration().location(),
                        "%s is not in %s on server \"%s\".%s"
                                .formatted(
                                        title(field),
                                        remote.name(),
                                        table.server(),
                                        Spelling.hint(field.name(), known)),
                        Connector.of(table.server()).matchesColumnsByPosition()
                                ? "Remove it. Columns are matched by position."
                                : "Correct its name, give it a column_name option, or remove it."));
                continue;
            }
            RemoteRelation.Attribute attribute = columns()
                    .filter(column -> TableFacts.unquoted(actual.name()).contains(column.name()))
                    .findFirst()
                    .orElse(null);
            type(field, actual, attribute).ifPresent(findings::add);
            nullability(field, actual).ifPresent(findings::add);
            Optional.ofNullable(attribute)
                    .flatMap(known -> defaults(field, known))
                    .ifPresent(findings::add);
        }
        key().ifPresent(findings::add);
        return findings;
    }

    private Stream<RemoteRelation.Attribute> columns() {
        return described == null ? Stream.empty() : described.columns().stream();
    }

    private String title(Table.Field field) {
        return "Column \"%s\" of foreign table \"%s\"".formatted(field.name(), table);
    }

    private Optional<Finding> type(
            Table.Field field, RemoteTable.RemoteColumn actual, RemoteRelation.@Nullable Attribute attribute)
            throws SQLException {
        SqlType type = attribute != null && dictionary.knowsTypesBest() ? attribute.type() : actual.type();
        boolean anyNumber = field.type().is(Kind.BOOLEAN)
                && field.declaration().options().flag("nonzero_as_true").orElse(false);
        if (anyNumber || Capacity.holds(field.type(), type)) {
            return Optional.empty();
        }
        String written = field.declaration().type().written();
        String wider =
                attribute == null ? type.spelled(null).toString() : types.declare(attribute, new Options(Map.of()));
        boolean widest = wider.equalsIgnoreCase(written);
        return Optional.of(new Finding(
                !widest,
                field.declaration().location(),
                "%s is declared %s, which cannot hold every value of the server's %s."
                        .formatted(title(field), written, type.toString().contains("(") ? type : type + type.sizes()),
                widest
                        ? "The home has no wider type of this kind. Declare it text if such values occur."
                        : "Declare it " + wider + "."));
    }

    private Optional<Finding> nullability(Table.Field field, RemoteTable.RemoteColumn actual) {
        Column declared = field.declaration();
        if (declared.notNull() && actual.nullable()) {
            return Optional.of(new Finding(
                    constrained,
                    declared.location(),
                    title(field) + " is declared NOT NULL, but the server allows NULL.",
                    "Remove NOT NULL here, or add it on the server."));
        }
        return declared.notNull() || declared.key() || actual.nullable()
                ? Optional.empty()
                : Optional.of(Finding.note(
                        declared.location(),
                        title(field) + " is NOT NULL on the server, but not here.",
                        "Declare it NOT NULL."));
    }

    /** With no declared default the server's applies, so only a declared one can differ. */
    private Optional<Finding> defaults(Table.Field field, RemoteRelation.Attribute attribute) {
        Column column = field.declaration();
        String declared = column.defaultValue();
        String remoteDefault = attribute.byDefault();
        if (declared == null
                || declared.equalsIgnoreCase(String.valueOf(remoteDefault).strip())) {
            return Optional.empty();
        }
        SqlType type = attribute.type().is(Kind.OTHER) ? field.type() : attribute.type();
        Optional<String> ours = Constants.literal(declared, type);
        Optional<String> theirs = Constants.literal(remoteDefault, type);
        if (ours.isPresent() && ours.equals(theirs)) {
            return Optional.empty();
        }
        boolean automatic = attribute.source() != RemoteRelation.Source.WRITER;
        // Two expressions in two dialects may well mean the same.
        boolean differs = automatic || (remoteDefault != null && (ours.isPresent() || theirs.isPresent()));
        return Optional.of(new Finding(
                differs,
                column.location(),
                "%s has the default %s, but the server %s."
                        .formatted(
                                title(field),
                                declared,
                                automatic
                                        ? "generates its values"
                                        : remoteDefault == null
                                                ? "has none"
                                                : "has " + remoteDefault.strip().replaceAll("\\p{Cntrl}", " ")),
                "Remove the DEFAULT here, so that the server's applies, or make the two agree."));
    }

    private Optional<Finding> key() {
        List<Integer> key = table.declaredKey();
        if (key.isEmpty()
                || !remote.columns().keySet().containsAll(key)
                || remote.uniqueKeys().stream().anyMatch(key::containsAll)) {
            return Optional.empty();
        }
        String primary = described == null || described.key().isEmpty()
                ? "Add a unique constraint on the server, or declare other columns as the key."
                : "Declare its primary key (%s) as the key, or add a unique constraint on the server."
                        .formatted(String.join(", ", new TreeSet<>(described.key())));
        return Optional.of(new Finding(
                constrained,
                table.declaration().location(),
                "No constraint on the server makes the key (%s) of foreign table \"%s\" unique."
                        .formatted(
                                key.stream()
                                        .map(i -> table.fields().get(i).name())
                                        .collect(joining(", ")),
                                table),
                primary));
    }
}
