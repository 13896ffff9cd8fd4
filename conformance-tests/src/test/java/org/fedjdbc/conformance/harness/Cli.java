package org.fedjdbc.conformance.harness;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.fedjdbc.cli.Fed;

/** A run of the {@code fed} command. */
public record Cli(int status, String out, String err) {
    public static Cli run(Store home, String catalog, String... arguments) {
        return run(Stream.concat(Stream.of(arguments), Stream.of("--url", home.federatedUrl(catalog)))
                .toArray(String[]::new));
    }

    public static Cli run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Fed.run(new PrintWriter(out), new PrintWriter(err), arguments);
        return new Cli(status, out.toString(), err.toString());
    }
}
