package org.fedjdbc.rewrite.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.fedjdbc.catalog.Name;
import org.jspecify.annotations.Nullable;

/** The names that WITH clauses define inside one pair of parentheses, as a scan of the tokens meets them. */
final class WithScope {
    private final Source source;
    private final @Nullable WithScope outer;
    private final List<Name> visible = new ArrayList<>();
    private @Nullable Name declared;
    private @Nullable Name beingDefined;
    private boolean inClause;

    WithScope(Source source, @Nullable WithScope outer) {
        this.source = source;
        this.outer = outer;
    }

    boolean isInClause() {
        return inClause;
    }

    /** Takes note of the first word of a query or a write. */
    void noteVerb(int i) {
        inClause = source.token(i).is("with")
                && (source.token(i + 1).is("recursive")
                        || source.token(i + 2).is("as")
                        || source.token(i + 2).is("("));
    }

    /** Takes the word as a name that the clause declares, if it stands where one does. */
    boolean declares(int i) {
        Token before = source.token(i - 1);
        if (!inClause || !(before.is(",") || before.is("with") || before.is("recursive"))) {
            return false;
        }
        if (source.token(i).is("recursive")) {
            declareAll(i + 1);
        } else {
            declared = source.token(i).name();
        }
        return true;
    }

    /** Every name of a recursive WITH is visible in all its bodies. */
    private void declareAll(int first) {
        int depth = 0;
        for (int i = first;
                depth >= 0 && i < source.tokens().size() && (depth > 0 || !Keywords.takesFrom(source.token(i)));
                i++) {
            if (depth == 0
                    && source.token(i).isName()
                    && (i == first || source.token(i - 1).is(","))) {
                visible.add(source.token(i).name());
            }
            depth += source.token(i).is("(") ? 1 : source.token(i).is(")") ? -1 : 0;
        }
    }

    /** The scope inside the parentheses that open here. */
    WithScope open(int i) {
        if (inClause && (source.token(i - 1).is("as") || source.token(i - 1).is("materialized"))) {
            beingDefined = declared;
        }
        return new WithScope(source, this);
    }

    /** Any other name is visible only after its body. */
    void closeInner() {
        if (beingDefined != null) {
            visible.add(beingDefined);
            beingDefined = null;
        }
    }

    boolean defines(Predicate<Name> wanted) {
        for (WithScope scope = this; scope != null; scope = scope.outer) {
            if (scope.visible.stream().anyMatch(wanted)) {
                return true;
            }
        }
        return false;
    }
}
