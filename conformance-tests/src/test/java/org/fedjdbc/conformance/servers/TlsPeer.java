package org.fedjdbc.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.fedjdbc.conformance.harness.Store;

/** Stands in for a server with TLS, on a loopback port, as far as the handshake. It tells what a driver agreed to. */
final class TlsPeer implements AutoCloseable {
    private static final int MYSQL_SSL_REQUEST = 36;
    private static final int POSTGRES_SSL_REQUEST = 8;

    /** A self-signed certificate for {@code db.invalid}, in NAME.crt, with its key in NAME.key and NAME.rsa. */
    record Identity(KeyStore store) {
        private static final String PASSWORD = "test-only";

        static Identity create(Path folder, String name)
                throws IOException, InterruptedException, GeneralSecurityException {
            Path file = folder.resolve(name + ".p12");
            Process keytool = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "keytool")
                                    .toString(),
                            "-genkeypair",
                            "-alias",
                            name,
                            "-keyalg",
                            "RSA",
                            "-keysize",
                            "2048",
                            "-dname",
                            "CN=" + name,
                            "-ext",
                            "san=dns:db.invalid",
                            "-keystore",
                            file.toString(),
                            "-storepass",
                            PASSWORD)
                    .start();
            assertThat(keytool.waitFor()).isZero();
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            byte[] key = store.getKey(name, PASSWORD.toCharArray()).getEncoded();
            Files.writeString(
                    folder.resolve(name + ".crt"),
                    pem("CERTIFICATE", store.getCertificate(name).getEncoded()));
            Files.writeString(folder.resolve(name + ".key"), pem("PRIVATE KEY", key));
            // PKCS #8 is 26 bytes and then PKCS #1.
            Files.writeString(
                    folder.resolve(name + ".rsa"), pem("RSA PRIVATE KEY", Arrays.copyOfRange(key, 26, key.length)));
            return new Identity(store);
        }

        private static String pem(String label, byte[] der) {
            return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                    .formatted(label, Base64.getMimeEncoder().encodeToString(der));
        }
    }

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final FutureTask<String> outcome;

    TlsPeer(Store target, Identity own, Identity client) throws IOException, GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(own.store(), Identity.PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(client.store());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        outcome = new FutureTask<>(() -> serve(target, context));
        new Thread(outcome, "tls-peer").start();
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The version, the cipher suite and the client's name if the driver went on to log in, or else "refused". */
    String outcome() throws Exception {
        return outcome.get(10, TimeUnit.SECONDS);
    }

    private String serve(Store target, SSLContext context) throws IOException {
        try (listener;
                Socket plain = listener.accept()) {
            if (target.engine().isMySql()) {
                plain.getOutputStream().write(greetingWithTls(target));
                plain.getInputStream().readNBytes(MYSQL_SSL_REQUEST);
            } else {
                plain.getInputStream().readNBytes(POSTGRES_SSL_REQUEST);
                plain.getOutputStream().write('S');
            }
            try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(plain, null, true)) {
                socket.setWantClientAuth(true);
                return socket.getInputStream().read() < 0 ? "refused" : describe(socket.getSession());
            } catch (IOException alert) {
                return "refused";
            }
        }
    }

    private static String describe(SSLSession session) {
        String agreed = session.getProtocol() + " " + session.getCipherSuite() + " ";
        try {
            return agreed + session.getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException none) {
            return agreed + "anonymous";
        }
    }

    private static byte[] greetingWithTls(Store target) throws IOException {
        try (Socket server = new Socket(target.host(), target.port())) {
            byte[] header = server.getInputStream().readNBytes(4);
            byte[] body = server.getInputStream().readNBytes(Byte.toUnsignedInt(header[0]));
            // After the version come the connection's number, a salt, a filler and the capabilities.
            int versionEnd = new String(body, StandardCharsets.ISO_8859_1).indexOf(0);
            body[versionEnd + 15] |= 0x08;
            return ByteBuffer.allocate(header.length + body.length)
                    .put(header)
                    .put(body)
                    .array();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
