package org.fedjdbc.connectors.files.oss;

import com.aliyun.oss.common.auth.Credentials;
import com.aliyun.oss.common.auth.CredentialsProvider;
import com.aliyun.oss.common.auth.DefaultCredentials;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;

/** Reads the options anew for each request, so that a file with a short-lived STS token can be replaced at any time. */
final class OssCredentials implements CredentialsProvider {
    private final Server server;
    private final Options options;

    OssCredentials(Server server, UserMapping mapping) {
        this.server = server;
        // Half of one login and half of another would be neither.
        this.options = mapping.options().byName().isEmpty() ? server.options() : mapping.options();
    }

    @Override
    public Credentials getCredentials() {
        return new DefaultCredentials(
                required("id"), required("key"), secret("security_token").orElse(null));
    }

    private Optional<String> secret(String name) {
        return options.text(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    private String required(String name) {
        return secret(name)
                .orElseThrow(() -> server.location()
                        .error("Server \"%s\" needs the options \"id\" and \"key\", on itself or on a user mapping."
                                .formatted(server)));
    }

    /** A server may quote the request that it refuses. */
    String mask(String text) {
        return Stream.of("id", "key", "security_token")
                .flatMap(name -> secret(name).stream())
                .reduce(text, (masked, secret) -> masked.replace(secret, "***"));
    }

    @Override
    public void setCredentials(Credentials credentials) {
        throw new UnsupportedOperationException();
    }
}
