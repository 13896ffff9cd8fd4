package org.fedjdbc.rewrite.physical;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Apply;
import org.fedjdbc.rewrite.logical.Clause;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.DerivedTable;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Filter;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.HomeClause;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Modify;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.OneRow;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scan;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Sort;
import org.fedjdbc.rewrite.logical.SourceMap;
import org.fedjdbc.rewrite.logical.Window;
import org.fedjdbc.rewrite.logical.With;
import org.jspecify.annotations.Nullable;

/** One line for each node of a plan, in the user's own words where there are any. */
public record NodeLabels(@Nullable SourceMap wording) {
    public String of(Node node) {
        if (node instanceof Clause clause) {
            return ofClause(clause);
        } else if (node instanceof FromNode from) {
            return ofInput(from);
        } else if (node instanceof Project select) {
            return labelled("Project", list(select.values()));
        } else if (node instanceof SetOperation set) {
            return capitalized(set.operator()) + (set.all() ? " all" : "");
        }
        if (node instanceof Modify write) {
            return capitalized(write.verb()) + " " + write.target();
        }
        return node instanceof With ? "With" : "Statement";
    }

    private String ofInput(FromNode from) {
        if (from instanceof Join join) {
            return labelled(join.isInner() ? "Join" : capitalized(join.type()) + " join", conditions(join.on()));
        } else if (from instanceof Scan scan) {
            Relation relation = scan.relation();
            Name alias = relation.name();
            boolean aliased = alias != null
                    && relation.foreignTable()
                            .filter(table -> !table.name().equalsIgnoreCase(alias.text()))
                            .isPresent();
            if (relation.origin() instanceof Relation.Derived) {
                return "Read WITH query " + relation;
            }
            return "Scan " + relation + (aliased ? " as " + alias : "");
        } else if (from instanceof DerivedTable table) {
            return labelled(
                    "Subquery",
                    table.relation().name() == null ? "" : table.relation().toString());
        }
        return from instanceof Fetch fetch ? "Fetch from " + fetch.server() : "One row";
    }

    private String ofClause(Clause clause) {
        if (clause instanceof Filter filter) {
            return "Filter " + conditions(filter.conditions());
        } else if (clause instanceof Aggregation groups) {
            return groups.keys().isEmpty() ? "Aggregate" : "Aggregate by " + list(groups.keys());
        } else if (clause instanceof Window window) {
            return "Window " + list(window.functions());
        } else if (clause instanceof HomeClause own) {
            return own.input() instanceof OneRow
                    ? "Values"
                    : "Other clauses: "
                            + own.parts().stream()
                                    .map(Scalar.HomeOnly::reason)
                                    .distinct()
                                    .collect(joining("; "));
        } else if (clause instanceof Sort sort) {
            return "Sort by "
                    + sort.keys().stream()
                            .map(key -> of(key.value()) + (key.descending() ? " DESC" : ""))
                            .collect(joining(", "));
        } else if (clause instanceof Limit limit) {
            return "Limit " + (limit.count() == null ? "all" : of(limit.count()))
                    + (limit.offset() == null ? "" : " after " + of(limit.offset()));
        } else if (clause instanceof Lock lock) {
            return lock.request().exclusive() ? "Lock for update" : "Lock for share";
        }
        return clause instanceof Apply apply ? "Apply " + apply.expression().form() + " subquery" : "Distinct";
    }

    private String conditions(List<Condition> conditions) {
        return conditions.stream()
                .map(condition -> wording != null && condition.span() != null
                        ? wording.quote(condition.span())
                        : of(condition.test()))
                .collect(joining(", "));
    }

    private String list(List<? extends Scalar> values) {
        return values.stream().map(this::of).collect(joining(", "));
    }

    public String of(Scalar scalar) {
        return Optional.ofNullable(wording)
                .flatMap(words -> words.spanOf(scalar).map(words::quote))
                .orElseGet(() -> implied(scalar));
    }

    private String implied(Scalar scalar) {
        if (scalar instanceof Scalar.ColumnRef column) {
            String name = column.index() < 0
                    ? "*"
                    : column.relation().attributes().get(column.index()).name();
            return (column.relation().name() == null
                            ? ""
                            : column.relation().name().text() + ".")
                    + (name == null ? "#" + (column.index() + 1) : name);
        } else if (scalar instanceof Scalar.Call call) {
            return call.op().isComparison() || call.op() == Op.ADD
                    ? of(call.part(0)) + " " + call.op().routine().orElseThrow() + " " + of(call.part(1))
                    : call(call.op(), call.parts());
        } else if (scalar instanceof Scalar.Aggregate aggregate) {
            return call(aggregate.function().spelled(), aggregate.parts());
        } else if (scalar instanceof Scalar.ResultRef column) {
            return "#" + (column.index() + 1);
        }
        return scalar instanceof Scalar.Constant constant && constant.value() instanceof Number number
                ? number.toString()
                : scalar.isValue() ? "?" : "...";
    }

    private String call(Enum<?> name, List<Scalar> arguments) {
        String shown = arguments.size() > 4 ? list(arguments.subList(0, 4)) + ", ..." : list(arguments);
        return name.name().toLowerCase(Locale.ROOT) + "(" + (arguments.isEmpty() ? "*" : shown) + ")";
    }

    private static String labelled(String label, String detail) {
        return detail.isEmpty() ? label : label + " " + detail;
    }

    private static String capitalized(Enum<?> word) {
        return word.name().charAt(0) + word.name().substring(1).toLowerCase(Locale.ROOT);
    }
}
