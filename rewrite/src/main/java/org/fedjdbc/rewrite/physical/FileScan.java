package org.fedjdbc.rewrite.physical;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;

/**
 * A table of files in a FROM clause. Which files it has is found out when the query runs.
 *
 * @param tests conditions that the query applies to this table's rows, so that files can be ruled out by them
 * @param stopsEarly whether a limit may end the query before every row is read
 */
public record FileScan(Table table, String name, String alias, List<Test> tests, boolean stopsEarly)
        implements Slot.Composite {
    /** @param columns the positions of all the columns that it reads */
    public record Test(Set<Integer> columns, Sql condition) {}

    @Override
    public FileScan fill(Function<Slot, Sql> replacement) {
        return new FileScan(
                table,
                name,
                alias,
                tests.stream()
                        .map(test -> new Test(test.columns(), test.condition().fill(replacement)))
                        .toList(),
                stopsEarly);
    }

    /** Without the tests that have a slot of this kind. */
    public FileScan without(Class<? extends Slot> kind) {
        return new FileScan(
                table,
                name,
                alias,
                tests.stream()
                        .filter(test -> test.condition().slots().stream().noneMatch(kind::isInstance))
                        .toList(),
                stopsEarly);
    }
}
