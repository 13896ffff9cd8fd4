package org.fedjdbc.rewrite.logical;

import java.util.IdentityHashMap;
import java.util.Optional;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;

/** Where the expressions of a plan are written. It keeps no connection, and so can be cached with the plan. */
public final class SourceMap {
    private static final int LONGEST_QUOTE = 80;

    private final Source source;
    private final IdentityHashMap<Scalar, Span> spans = new IdentityHashMap<>();

    public SourceMap(Source source) {
        this.source = source;
    }

    public <T extends Scalar> T put(T scalar, Span span) {
        spans.putIfAbsent(scalar, span);
        return scalar;
    }

    /** Nothing for what the user implied, such as the columns of a star. */
    public Optional<Span> spanOf(Scalar scalar) {
        return Optional.ofNullable(spans.get(scalar));
    }

    /** The user's words on one short line, for EXPLAIN. */
    public String quote(Span span) {
        String written = span.of(source.text()).replaceAll("\\s+", " ").strip();
        return written.codePointCount(0, written.length()) > LONGEST_QUOTE
                ? written.substring(0, written.offsetByCodePoints(0, LONGEST_QUOTE - 3)) + "..."
                : written;
    }
}
