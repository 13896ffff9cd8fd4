package org.fedjdbc.rewrite.dialect;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar.Call;

/** The operations that a server can spell. One that is not listed is not sent. A spelling is safe to use as an operand. */
public final class Operations {
    static final Operations NONE = new Operations(Map.of());

    private final Map<Op, Function<Call, Spelling>> rules;

    private Operations(Map<Op, Function<Call, Spelling>> rules) {
        this.rules = rules;
    }

    public Operations with(Op op, String template) {
        return with(op, Spelling.of(template));
    }

    public Operations with(Op op, Spelling spelling) {
        return with(op, call -> spelling);
    }

    public Operations with(Op op, Function<Call, Spelling> rule) {
        return with(List.of(op), rule);
    }

    public Operations with(List<Op> ops, Function<Call, Spelling> rule) {
        Map<Op, Function<Call, Spelling>> more = new EnumMap<>(Op.class);
        more.putAll(rules);
        ops.forEach(op -> more.put(op, rule));
        return new Operations(more);
    }

    public Spelling spelling(Call call) {
        Function<Call, Spelling> rule = rules.get(call.op());
        return rule != null
                ? rule.apply(call)
                : Spelling.none("the server has no equivalent of "
                        + call.op().routine().orElse(call.op().name()));
    }
}
