package org.fedjdbc.rewrite.syntax;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.syntax.Grammar.Feature;
import org.fedjdbc.rewrite.syntax.Grammar.Terminal;
import org.fedjdbc.rewrite.syntax.Token.Kind;
import org.jspecify.annotations.Nullable;

/** Splits text into tokens as the home would. It accepts anything: errors are the home's to report. */
public final class Lexer {
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`";
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*)?\\$");
    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\(?:\\\\|\\+(\\p{XDigit}{6})|(\\p{XDigit}{4}))");

    private final String sql;
    private final Grammar grammar;

    private int at;

    public Lexer(String sql, Grammar grammar) {
        this.sql = sql;
        this.grammar = grammar;
    }

    public Token next() {
        skipBlanksAndComments();
        int start = at;
        if (at >= sql.length()) {
            return new Token(Kind.END, "", "", sql.length(), sql.length());
        }
        char c = sql.charAt(at);
        if (isDigit(c) || (c == '.' && isDigit(peek(1)) && !followsName())) {
            return number(start);
        }
        if (c == '$' && grammar.has(Feature.DOLLAR_QUOTES)) {
            return dollar(start);
        }
        if (isNamePart(c)) {
            return word(start);
        }
        if (match(Terminal.STRING_QUOTE, at) > 0) {
            return quoted(start, Kind.STRING, grammar.has(Feature.BACKSLASH_ESCAPES));
        }
        if (match(Terminal.NAME_QUOTE, at) > 0) {
            return quoted(start, Kind.QUOTED, false);
        }
        if (c == '?') {
            boolean operator = grammar.has(Feature.DOUBLED_QUESTION_MARK) && peek(1) == '?';
            at += operator ? ("|&".indexOf(peek(2)) >= 0 ? 3 : 2) : 1;
            return token(operator ? Kind.SYMBOL : Kind.PARAMETER, start);
        }
        return symbol(start);
    }

    private void skipBlanksAndComments() {
        while (at < sql.length()) {
            char c = sql.charAt(at);
            if (c <= ' ') {
                at++;
            } else if (isNamePart(c)) {
                return;
            } else if (match(Terminal.LINE_COMMENT, at) > 0) {
                while (at < sql.length() && match(Terminal.LINE_END, at) == 0) {
                    at++;
                }
            } else if (c == '/' && peek(1) == '*' && match(Terminal.EXECUTABLE_COMMENT, at) == 0) {
                skipBlockComment();
            } else {
                return;
            }
        }
    }

    /** The length of the terminal's spelling that stands at this offset, or 0. */
    private int match(Terminal terminal, int offset) {
        for (String spelling : grammar.spellings(terminal)) {
            int last = spelling.length() - 1;
            char found = peek(offset - at + last);
            if ((found == spelling.charAt(last) || (found < ' ' && spelling.charAt(last) == ' '))
                    && sql.regionMatches(offset, spelling, 0, last)) {
                return spelling.length();
            }
        }
        return 0;
    }

    private void skipBlockComment() {
        at += 2;
        for (int depth = 1; depth > 0 && at < sql.length(); ) {
            int step = sql.startsWith("*/", at)
                    ? -1
                    : grammar.has(Feature.NESTED_COMMENTS) && sql.startsWith("/*", at) ? 1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        }
    }

    private Token quoted(int start, Kind kind, boolean backslashes) {
        char quote = sql.charAt(at++);
        StringBuilder text = new StringBuilder();
        boolean readable = true;
        while (at < sql.length()) {
            char c = sql.charAt(at++);
            if (c == quote && peek(0) != quote) {
                return new Token(readable ? kind : Kind.LITERAL, text.toString(), "", start, at);
            }
            if (c == quote) {
                at++;
            } else if (c == '\\' && backslashes && at < sql.length()) {
                c = sql.charAt(at++);
                if (match(Terminal.KEPT_ESCAPE, at - 1) > 0) {
                    text.append('\\');
                } else {
                    // The homes agree on these escapes; the rest are left to them.
                    int known = "\\'\"nrt".indexOf(c);
                    readable &= known >= 0;
                    c = known >= 0 ? "\\'\"\n\r\t".charAt(known) : c;
                }
            }
            text.append(c);
        }
        return token(Kind.DYNAMIC, start);
    }

    private Token number(int start) {
        boolean mayBeName = grammar.has(Feature.NAMES_START_WITH_DIGITS);
        boolean qualified = mayBeName && start > 0 && sql.charAt(start - 1) == '.';
        skipDigits();
        if (peek(0) == '.' && !qualified) {
            at++;
            skipDigits();
        }
        int signed = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(1 + signed))) {
            at += 1 + signed;
            skipDigits();
        }
        if (!isNamePart(peek(0))) {
            return token(Kind.NUMBER, start);
        }
        skipNameParts();
        String text = sql.substring(start, at);
        // Elsewhere "1x" may be a number and its alias, or a literal, depending on the version.
        return token(
                text.matches("0[xb]\\p{XDigit}+")
                        ? Kind.LITERAL
                        : mayBeName && !text.contains(".") ? Kind.WORD : Kind.DYNAMIC,
                start);
    }

    private Token word(int start) {
        skipNameParts();
        String prefix = at - start == 1 ? sql.substring(start, at).toLowerCase(Locale.ROOT) : "";
        if (peek(0) == '\'' && prefix.equals("e") && grammar.has(Feature.ESCAPE_STRINGS)) {
            return quoted(start, Kind.STRING, true);
        }
        if (peek(0) == '\'' && (prefix.equals("x") || prefix.equals("b") || prefix.equals("n"))) {
            quoted(start, Kind.LITERAL, grammar.has(Feature.BACKSLASH_ESCAPES));
            return token(Kind.LITERAL, start);
        }
        if (prefix.equals("u")
                && grammar.has(Feature.UNICODE_ESCAPES)
                && peek(0) == '&'
                && (peek(1) == '\'' || peek(1) == '"')) {
            at++;
            Token raw = quoted(start, peek(0) == '"' ? Kind.QUOTED : Kind.LITERAL, false);
            return new Token(
                    raw.kind(),
                    UNICODE_ESCAPE
                            .matcher(raw.text())
                            .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1), escape.group(2)))),
                    "",
                    start,
                    at);
        }
        return token(Kind.WORD, start);
    }

    private static String unescape(@Nullable String sixDigits, @Nullable String fourDigits) {
        String digits = sixDigits != null ? sixDigits : fourDigits;
        return digits == null
                ? "\\"
                : Character.toString(Math.min(Integer.parseInt(digits, 16), Character.MAX_CODE_POINT));
    }

    private Token dollar(int start) {
        Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
        int close = tag.lookingAt() ? sql.indexOf(tag.group(), tag.end()) : -1;
        if (close < 0) {
            skipNameParts();
            return token(Kind.DYNAMIC, start);
        }
        at = close + tag.group().length();
        return new Token(Kind.STRING, sql.substring(tag.end(), close), "", start, at);
    }

    private Token symbol(int start) {
        int opener = match(Terminal.EXECUTABLE_COMMENT, at);
        if (opener > 0) {
            at += opener;
            skipDigits();
            return token(Kind.DYNAMIC, start);
        }
        int prefix = match(Terminal.VARIABLE_PREFIX, at);
        if (prefix > 0) {
            at += prefix;
            skipNameParts();
            return token(Kind.DYNAMIC, start);
        }
        if (grammar.has(Feature.FREE_FORM_OPERATORS) && OPERATOR_CHARACTERS.indexOf(peek(0)) >= 0) {
            return freeFormOperator(start);
        }
        at += Math.max(1, match(Terminal.SYMBOL, at));
        return token(Kind.SYMBOL, start);
    }

    private Token freeFormOperator(int start) {
        boolean unusual = false;
        do {
            unusual |= "~!@#%^&|`".indexOf(peek(0)) >= 0;
            at++;
        } while (OPERATOR_CHARACTERS.indexOf(peek(0)) >= 0 && !sql.startsWith("--", at) && !sql.startsWith("/*", at));
        // "<-" is two operators, but "@-" is one.
        while (!unusual && at - start > 1 && (peek(-1) == '+' || peek(-1) == '-')) {
            at--;
        }
        return token(Kind.SYMBOL, start);
    }

    private Token token(Kind kind, int start) {
        String text = sql.substring(start, at);
        return new Token(
                kind,
                text,
                kind == Kind.WORD ? text.toLowerCase(Locale.ROOT) : kind == Kind.SYMBOL ? text : "",
                start,
                at);
    }

    private boolean followsName() {
        return grammar.has(Feature.NAMES_START_WITH_DIGITS)
                && at > 0
                && (isNamePart(peek(-1)) || match(Terminal.NAME_QUOTE, at - 1) > 0);
    }

    private void skipDigits() {
        while (isDigit(peek(0))) {
            at++;
        }
    }

    private void skipNameParts() {
        while (isNamePart(peek(0))) {
            at++;
        }
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : '\0';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isNamePart(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
