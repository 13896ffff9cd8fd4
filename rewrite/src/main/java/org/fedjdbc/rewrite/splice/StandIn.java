package org.fedjdbc.rewrite.splice;

import java.util.Optional;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.sql.Sql;

/**
 * The relation that holds a fragment's rows at home.
 *
 * @param alias quoted
 */
record StandIn(Fragment fragment, String alias, HomeDialect home) {
    static StandIn of(Fragment fragment, HomeText text, HomeDialect home) {
        Name own = fragment.fetch().isJoin()
                ? null
                : fragment.fetch().relations().get(0).name();
        return new StandIn(fragment, own == null ? text.freshName() : home.quote(home.stored(own)), home);
    }

    Fetch fetch() {
        return fragment.fetch();
    }

    /** As an item of FROM. */
    Sql item() {
        return Sql.slot(fragment).then(" " + alias);
    }

    /** Nothing if the value is not fetched. */
    Optional<String> column(Scalar value) {
        return fetch().positionOf(value).stream()
                .mapToObj(position -> alias + "."
                        + home.quote(fragment.outputs().get(position).name()))
                .findFirst();
    }

    /** What the home writes for an expression that the server has computed for each group. */
    String finished(Scalar computed, boolean optional) {
        return computed instanceof Scalar.Aggregate aggregate
                ? FinalAggregates.of(aggregate, partial -> column(partial).orElseThrow(), optional, home)
                : column(computed).orElseThrow();
    }
}
