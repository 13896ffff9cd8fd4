package org.fedjdbc.conformance.harness;

import com.alibaba.druid.sql.ast.SQLExpr;
import com.alibaba.druid.sql.ast.SQLObject;
import com.alibaba.druid.sql.ast.expr.SQLBinaryOpExpr;
import com.alibaba.druid.sql.ast.expr.SQLBinaryOperator;
import com.alibaba.druid.sql.ast.expr.SQLBooleanExpr;
import com.alibaba.druid.sql.ast.expr.SQLCaseExpr;
import com.alibaba.druid.sql.ast.expr.SQLExistsExpr;
import com.alibaba.druid.sql.ast.expr.SQLInListExpr;
import com.alibaba.druid.sql.ast.expr.SQLInSubQueryExpr;
import com.alibaba.druid.sql.ast.expr.SQLMethodInvokeExpr;
import com.alibaba.druid.sql.ast.expr.SQLNotExpr;
import com.alibaba.druid.sql.ast.statement.SQLDeleteStatement;
import com.alibaba.druid.sql.ast.statement.SQLInsertStatement;
import com.alibaba.druid.sql.ast.statement.SQLJoinTableSource;
import com.alibaba.druid.sql.ast.statement.SQLSelectGroupByClause;
import com.alibaba.druid.sql.ast.statement.SQLSelectQueryBlock;
import com.alibaba.druid.sql.ast.statement.SQLUnionQuery;
import com.alibaba.druid.sql.ast.statement.SQLUpdateStatement;
import com.alibaba.druid.sql.dialect.oracle.visitor.OracleASTVisitorAdapter;
import java.util.List;

/** Finds what Druid and H2 both accept, but Oracle's SQL Language Reference does not. */
final class OracleRules extends OracleASTVisitorAdapter {
    private final int version;
    private final List<String> faults;

    OracleRules(int version, List<String> faults) {
        this.version = version;
        this.faults = faults;
    }

    @Override
    public void preVisit(SQLObject node) {
        if (node instanceof SQLExpr expression && isCondition(expression) != wantsCondition(expression)) {
            faults.add("a condition and a value are mixed up at " + expression);
        } else if (node instanceof SQLBooleanExpr) {
            faults.add("there is no TRUE or FALSE");
        } else if (node instanceof SQLInListExpr in && in.getTargetList().size() > 1000) {
            faults.add("a list has at most 1000 items");
        } else if (node instanceof SQLUnionQuery set
                && (set.getOperator().name.startsWith("EXCEPT")
                        || (version < 21 && set.getOperator().name.matches("(MINUS|INTERSECT) ALL")))) {
            faults.add("there is no " + set.getOperator().name);
        } else if (node instanceof SQLInsertStatement insert
                && insert.getValuesList().size() > 1) {
            faults.add("VALUES has one row");
        } else if (node instanceof SQLSelectQueryBlock block && block.getFrom() == null) {
            faults.add("a query needs FROM");
        } else if (node instanceof SQLSelectQueryBlock block && block.getLimit() != null && block.isForUpdate()) {
            faults.add("FOR UPDATE cannot follow FETCH");
        }
    }

    private static boolean isCondition(SQLExpr expression) {
        return expression instanceof SQLBinaryOpExpr binary
                ? binary.getOperator().isRelational()
                        || binary.getOperator().isLogical()
                        || binary.getOperator() == SQLBinaryOperator.Escape
                : expression instanceof SQLNotExpr
                        || expression instanceof SQLInListExpr
                        || expression instanceof SQLInSubQueryExpr
                        || expression instanceof SQLExistsExpr
                        || (expression instanceof SQLMethodInvokeExpr call
                                && call.getMethodName().equals("REGEXP_LIKE"));
    }

    private static boolean wantsCondition(SQLExpr expression) {
        SQLObject parent = expression.getParent();
        if (parent instanceof SQLBinaryOpExpr binary) {
            return binary.getOperator().isLogical()
                    || (binary.getOperator() == SQLBinaryOperator.Escape && binary.getLeft() == expression);
        }
        return parent instanceof SQLNotExpr
                || (parent instanceof SQLCaseExpr.Item item && item.getConditionExpr() == expression)
                || (parent instanceof SQLSelectQueryBlock block && block.getWhere() == expression)
                || (parent instanceof SQLSelectGroupByClause grouping && grouping.getHaving() == expression)
                || (parent instanceof SQLJoinTableSource join && join.getCondition() == expression)
                || (parent instanceof SQLUpdateStatement update && update.getWhere() == expression)
                || (parent instanceof SQLDeleteStatement delete && delete.getWhere() == expression);
    }
}
