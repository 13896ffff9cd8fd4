package org.fedjdbc.rewrite.physical;

import java.util.Map;
import org.fedjdbc.catalog.Server;

/**
 * How much a plan may attempt.
 *
 * @param pushdown whether servers are sent more than column lists
 * @param reshaping whether select lists and joins may be rewritten
 * @param lookups whether values and keys may be asked of one database to be sent to another
 * @param streaming whether a fragment's rows may go straight to the caller
 * @param direct the servers that are not to be read through a cluster, each with the reason
 */
public record PlannerOptions(
        boolean pushdown, boolean reshaping, boolean lookups, boolean streaming, Map<Server, String> direct) {
    public static PlannerOptions of(boolean pushdown, boolean streaming) {
        return new PlannerOptions(pushdown, pushdown, pushdown, pushdown && streaming, Map.of());
    }

    public PlannerOptions withoutLookups() {
        return new PlannerOptions(pushdown, reshaping, false, streaming, direct);
    }

    public PlannerOptions withoutReshaping() {
        return new PlannerOptions(pushdown, false, lookups, false, direct);
    }

    public PlannerOptions withoutStreaming() {
        return new PlannerOptions(pushdown, reshaping, lookups, false, direct);
    }

    public PlannerOptions readingDirectly(Map<Server, String> servers) {
        return new PlannerOptions(pushdown, reshaping, lookups, streaming, servers);
    }
}
