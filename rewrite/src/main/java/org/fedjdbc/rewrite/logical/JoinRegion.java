package org.fedjdbc.rewrite.logical;

import java.util.ArrayList;
import java.util.List;
import org.fedjdbc.rewrite.syntax.From;

/**
 * The top of a FROM clause: inputs that are joined by inner joins, and so may be joined in any order.
 *
 * @param members a FULL JOIN is one member
 * @param conditions those of the inner joins
 * @param outerJoins the LEFT and RIGHT JOINs that add to the members
 */
public record JoinRegion(List<FromNode> members, List<Condition> conditions, List<Join> outerJoins) {
    public static JoinRegion of(FromNode from) {
        JoinRegion region = new JoinRegion(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        region.collect(from);
        return region;
    }

    private void collect(FromNode node) {
        if (!(node instanceof Join join) || join.type() == From.JoinType.FULL) {
            members.add(node);
        } else if (join.isInner()) {
            collect(join.left());
            collect(join.right());
            conditions.addAll(join.on());
        } else {
            collect(join.preserved());
            outerJoins.add(join);
        }
    }
}
