package org.fedjdbc.exec.statement;

import java.sql.SQLException;
import org.fedjdbc.exec.run.Planning;
import org.fedjdbc.exec.run.Request;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.value.Parameter;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.syntax.Template;

/** Lets lookups that differ only in a literal key share one plan, as if they had been prepared. */
final class Templates {
    private Templates() {}

    /** The request as it is, unless its template goes straight to a server for a few rows. The home then sees neither. */
    static Request shared(Session session, Request request) throws SQLException {
        Template template = request.statement().template().orElse(null);
        if (template == null || request.statement().home().has(Trait.INTEGER_LITERALS_ADAPT)) {
            return request;
        }
        ForeignStatement statement = session.analyze(template.text()).orElse(null);
        if (statement == null) {
            return request;
        }
        Request prepared = request.as(
                statement, template.values().stream().map(Templates::parameter).toList());
        Plan plan = new Planning(session, prepared).preview();
        return plan.home() == null && plan.fragments().get(0).few() ? prepared : request;
    }

    /** Of the type that the literal has. */
    private static Parameter parameter(long value) {
        Object number = value == (int) value ? Integer.valueOf((int) value) : (Object) value;
        return new Parameter(number, null, number.getClass(), (statement, index) -> statement.setObject(index, number));
    }
}
