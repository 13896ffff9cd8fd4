package org.fedjdbc.rewrite.logical;

import java.util.List;

/** The top of a query: a node whose result has a list of fields. Two are equal only if they are the same object. */
public sealed interface QueryNode extends Node permits Project, SetOperation {
    List<Field> fields();

    /** Whether it has more columns than its fields, as from a star over a view. */
    boolean openEnded();

    Demand demand();

    /** This query for a reader that needs less than all of it. */
    QueryNode demanding(Demand less);

    /** Why some of its work stays at home, for EXPLAIN. */
    List<String> notes();

    QueryNode noting(String note);

    /** Its own expressions, without those of the queries that it reads. */
    List<Scalar> scalars();

    default List<Scalar> values() {
        return fields().stream().map(Field::value).toList();
    }

    default boolean isPaged() {
        return false;
    }
}
