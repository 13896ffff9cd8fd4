package org.fedjdbc.exec.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.spi.TwoPhase;

/**
 * The name of one server's part in a transaction.
 *
 * @param owner the {@link Lease}'s
 * @param transaction the tick of the owner's clock at which it began, and then random digits
 */
public record Branch(String owner, String transaction, int number) {
    private static final Pattern NAME = Pattern.compile("fed_(\\p{XDigit}{16})_(\\p{XDigit}{32})_(\\d{1,4}|home)");
    private static final int HOME = -1;

    static Branch first(String owner, long tick) {
        return new Branch(owner, HexFormat.of().toHexDigits((int) tick) + random(24), 0);
    }

    /** Of the same transaction. */
    public Branch next() {
        return new Branch(owner, transaction, number % 9999 + 1);
    }

    /** The part of the same transaction that records its decision, when that is prepared too. See {@link HomeBranches}. */
    public Branch atHome() {
        return new Branch(owner, transaction, HOME);
    }

    long tick() {
        return Long.parseLong(transaction, 0, 8, 16);
    }

    public static String random(int digits) {
        return UUID.randomUUID().toString().replace("-", "").substring(32 - digits);
    }

    public static String digest(String text, int digits) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, digits);
    }

    /**
     * The names by which the decision table knows the connected server: one for its address, and one for what it says
     * of itself, so that either may change. Neither shows the address.
     */
    public static List<String> fingerprints(Link link) throws SQLException {
        String identity = link.borrowed().orElseThrow(Link::lost).identity();
        String byAddress = digest(link.url(), 8);
        // Servers made from one image say the same of themselves.
        return identity.isEmpty()
                ? List.of(byAddress)
                : List.of(byAddress, digest(link.server().name() + " " + identity, 16));
    }

    /** Nothing for the prepared transaction of another program, and for a home's, which a server may list too. */
    public static Optional<Branch> parse(String name) {
        return parseAny(name).filter(branch -> branch.number != HOME);
    }

    static Optional<Branch> parseAtHome(String name) {
        return parseAny(name).filter(branch -> branch.number == HOME);
    }

    private static Optional<Branch> parseAny(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new Branch(
                        parts.group(1),
                        parts.group(2),
                        parts.group(3).equals("home") ? HOME : Integer.parseInt(parts.group(3))))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return "fed_" + owner + "_" + transaction + "_" + (number == HOME ? "home" : number);
    }

    /** Those of the server's prepared transactions that the driver has named. */
    public static List<Branch> preparedOn(TwoPhase product, Connection connection) throws SQLException {
        return product.prepared(connection).stream()
                .flatMap(name -> parse(name).stream())
                .toList();
    }
}
