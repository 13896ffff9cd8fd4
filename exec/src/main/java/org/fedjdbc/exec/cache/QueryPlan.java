package org.fedjdbc.exec.cache;

import java.util.List;
import org.fedjdbc.exec.value.Description;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.sql.Slot;
import org.jspecify.annotations.Nullable;

/**
 * A query's plan, with what each run would otherwise work out again.
 *
 * @param description the result's columns; null if the statement is not understood well enough to know them in advance
 */
public record QueryPlan(
        Plan plan, List<Slot> prerequisites, @Nullable Description description) {}
