package org.fedjdbc.rewrite.remote;

import org.fedjdbc.rewrite.dialect.Spelling;
import org.fedjdbc.rewrite.logical.Scalar;

/** An expression, and what the place where it stands has written around it. */
record Operand(Scalar value, Form form, Spelling spelling) {
    enum Form {
        /** With the meaning that it has on the home. */
        COMPUTED,
        /** A column that is tested as the server has it. */
        BARE,
        /** A column that is only passed on. */
        FETCHED,
        /** The place does not take it, whatever it consists of. */
        REFUSED
    }

    static Operand refused(Scalar value, String reason) {
        return new Operand(value, Form.REFUSED, Spelling.none(reason));
    }

    Operand then(Spelling outer) {
        return new Operand(value, form, spelling.then(outer));
    }
}
