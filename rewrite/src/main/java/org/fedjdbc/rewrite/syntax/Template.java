package org.fedjdbc.rewrite.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A simple query with markers in place of the whole numbers that its WHERE compares columns with, so that queries which
 * differ only in those can share a plan.
 */
public record Template(String text, List<Long> values) {
    private static final Set<String> AFTER_WHERE =
            Set.of("group", "having", "window", "order", "limit", "offset", "fetch", "for", "lock", ";");
    private static final int MAX_DIGITS = 18;

    /** Nothing if it has no such number, or has parameters or subqueries. */
    public static Optional<Template> of(Source source, Query query) {
        String sql = source.text();
        Expression where =
                query.body() instanceof Query.Select select && query.with().isEmpty() ? select.where() : null;
        if (where == null || sql.indexOf('?') >= 0 || sql.contains("/*!") || sql.contains("/*M!")) {
            return Optional.empty();
        }
        StringBuilder text = new StringBuilder();
        List<Long> values = new ArrayList<>();
        int copied = 0;
        for (int i = 1; i < source.tokens().size(); i++) {
            Token token = source.token(i);
            if (token.is("select")) {
                return Optional.empty();
            }
            if (token.start() >= where.span().start()
                    && token.end() <= where.span().end()
                    && isCompared(source, i)) {
                text.append(sql, copied, token.start()).append(" ? ");
                values.add(Long.valueOf(token.text()));
                copied = token.end();
            }
        }
        return values.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Template(text.append(sql, copied, sql.length()).toString(), List.copyOf(values)));
    }

    private static boolean isCompared(Source source, int index) {
        Token number = source.token(index);
        Token next = source.token(index + 1);
        return number.kind() == Token.Kind.NUMBER
                && source.token(index - 1).is("=")
                && source.token(index - 2).isName()
                && (next.kind() == Token.Kind.END || next.is("and") || next.is(")") || AFTER_WHERE.contains(next.key()))
                && number.text().length() <= MAX_DIGITS
                && number.text().chars().allMatch(digit -> digit >= '0' && digit <= '9');
    }
}
