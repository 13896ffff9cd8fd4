package org.fedjdbc.rewrite.remote;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Modify;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.sql.Sql;

/** Prints a write that {@link ModifyShippability} has admitted. */
public record ModifyWriter(Destination destination, Target target) {
    public Sql write(Modify write) {
        return write.verb() == Modify.Verb.INSERT
                ? Sql.text("INSERT INTO " + destination.remote().name() + destination.names(write.columns()) + " ")
                        .then(new QueryWriter(target).select(Select.stored(write.query(), target.dialect())))
                : change(write);
    }

    private Sql change(Modify change) {
        Project block = (Project) change.query();
        RemoteDialect dialect = destination.dialect();
        QueryWriter writer = new QueryWriter(target);
        String alias = writer.declareChanged(
                change.target(),
                dialect.can(RemoteDialect.Ability.READ_CHANGED_TABLE)
                        ? null
                        : destination.remote().name());
        List<Sql> others = block.relations().stream()
                .filter(relation -> relation != change.target())
                .map(relation -> writer.from(FromNode.of(relation)))
                .toList();
        Sql filter = new Sql.Builder()
                .clause(
                        " WHERE ",
                        " AND ",
                        Condition.tests(block.conditions()).stream()
                                .map(writer::condition)
                                .toList())
                .build();
        Map<String, Sql> values = new LinkedHashMap<>();
        change.assignments()
                .forEach(each -> values.put(destination.actual(each.column()).name(), value(each, writer)));
        return others.isEmpty() || dialect.can(RemoteDialect.Ability.JOINED_CHANGES)
                ? dialect.change(destination.rows(), alias, values, others).then(filter)
                : dialect.change(destination.rows(), alias, values, List.of())
                        .then(Sql.format(" WHERE EXISTS (SELECT 1 FROM {0}{1})", Sql.join(", ", others), filter));
    }

    private Sql value(Modify.Assignment assignment, QueryWriter writer) {
        Scalar value = assignment.value();
        if (value == null) {
            return Sql.text("DEFAULT");
        }
        return Assignments.isGiven(value)
                ? destination
                        .dialect()
                        .cell(
                                Sql.slot(new Assignments(destination).slot(value, assignment.column())),
                                destination.actual(assignment.column()))
                : writer.value(value);
    }
}
