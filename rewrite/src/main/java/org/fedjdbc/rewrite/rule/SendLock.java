package org.fedjdbc.rewrite.rule;

import java.util.Collections;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Sort;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;

/**
 * Has each server lock its own rows. It may lock more than the home will keep, which is safe unless the very point is
 * which rows get locked.
 *
 * <pre>
 * Lock a           Lock a
 *   Join             Join
 *     Scan h           Scan h
 *     Fetch a          Fetch
 *                        Lock a
 * </pre>
 */
final class SendLock implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        RowLock lock = select.find(Lock.class).map(Lock::request).orElse(null);
        return lock == null
                ? select
                : select.replacing(node ->
                        node instanceof Fetch fetch && !Collections.disjoint(lock.relations(), fetch.relations())
                                ? locked(fetch, lock, select, context)
                                : node);
    }

    private static Fetch locked(Fetch fetch, RowLock lock, Project select, RuleContext context) {
        boolean limited = fetch.query().isPaged();
        boolean picksRows = select.isPaged() || lock.patience() == Query.Wait.SKIP_LOCKED;
        boolean serverPicks = select.soleFetch().isPresent() && (limited || !select.isPaged());
        if (picksRows && !serverPicks && !lock.forWrite()) {
            throw Refusal.unsupported(
                    "SKIP LOCKED, and LIMIT with a locking clause, need the whole query on the server of "
                            + fetch.relations().get(0)
                            + ". " + remedy(select));
        }
        // Rows are written back in the order in which they were fetched, which matters when keys shift.
        Fetch sorted = fetch.with(fetch.query().adding(rows -> Sort.of(rows, select.sortKeys())));
        Fetch ordered = lock.forWrite() && !limited && context.canSend(sorted) ? sorted : fetch;
        Fetch locked = ordered.with(ordered.query().adding(rows -> new Lock(rows, lock)));
        context.obstacle(locked).ifPresent(obstacle -> {
            throw Refusal.unsupported("Rows of " + fetch.relations().get(0) + " cannot be locked: " + obstacle + ".");
        });
        return locked;
    }

    /** With a sole fetch, only the limit has stayed at home, and perhaps because of the lock. */
    private static String remedy(Project select) {
        return select.soleFetch().isPresent() && !select.notes().isEmpty()
                ? String.join(" ", select.notes())
                : "Lock its rows in a query of their own; EXPLAIN without the locking clause shows what stays at home.";
    }
}
