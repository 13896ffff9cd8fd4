package org.fedjdbc.exec.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Option;
import org.jspecify.annotations.Nullable;

/**
 * Turns the PEM files that the FDWs take into the PKCS #12 files that JDBC drivers take. Those are private temporary
 * files, under a password that only this process knows.
 */
public final class KeyStores {
    public static final String PASSWORD = UUID.randomUUID().toString();

    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([\\w+/=\\s]+)-----END");
    /** PKCS #8's version, and its identifier of RSA. */
    private static final byte[] RSA_PREAMBLE = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

    private record Content(
            List<Certificate> certificates, @Nullable PrivateKey key) {}

    private static final Map<Content, Path> WRITTEN = new ConcurrentHashMap<>();

    private KeyStores() {}

    /** @param sources each names a file of certificates, or a folder of such files */
    public static Path trusting(List<Option> sources) {
        return store(
                new Content(
                        sources.stream()
                                .flatMap(source -> certificates(source).stream())
                                .toList(),
                        null),
                sources.get(0));
    }

    /** Whether {@link #identity} can take this key. */
    public static boolean isPlainKey(Option key) {
        return KEY.matcher(read(key, key.path())).find();
    }

    public static Path identity(Option certificate, Option key) {
        return store(new Content(certificates(certificate), privateKey(key)), key);
    }

    private static List<Certificate> certificates(Option source) {
        Path path = source.path();
        try (Stream<Path> files = Files.isDirectory(path)
                ? Files.list(path).filter(Files::isRegularFile).sorted()
                : Stream.of(path)) {
            // A file may hold a key as well, and a folder may hold anything.
            String pem = files.flatMap(
                            file -> Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
                                    .matcher(read(source, file))
                                    .results())
                    .map(found -> found.group())
                    .collect(joining("\n"));
            List<Certificate> certificates = List.copyOf(CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(
                            pem.isEmpty() && !Files.isDirectory(path)
                                    ? Files.readAllBytes(path)
                                    : pem.getBytes(UTF_8))));
            if (!certificates.isEmpty()) {
                return certificates;
            }
        } catch (IOException | GeneralSecurityException unreadable) {
            // Reported like an empty file.
        }
        throw source.location().error("Option \"%s\" names no certificate that can be read.".formatted(source.name()));
    }

    private static PrivateKey privateKey(Option source) {
        Matcher pem = KEY.matcher(read(source, source.path()));
        for (String algorithm : pem.find() ? List.of("RSA", "EC", "EdDSA") : List.<String>of()) {
            try {
                byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
                return KeyFactory.getInstance(algorithm)
                        .generatePrivate(new PKCS8EncodedKeySpec(pem.group(1) == null ? der : pkcs8(der)));
            } catch (GeneralSecurityException | IllegalArgumentException anotherAlgorithm) {
                // Try the next.
            }
        }
        throw source.location()
                .error("Option \"%s\" must name an unencrypted PEM key. \"openssl pkcs8 -topk8 -nocrypt\" makes one."
                        .formatted(source.name()));
    }

    /** MySQL makes its keys in PKCS #1, which Java reads only inside this wrapping. */
    private static byte[] pkcs8(byte[] rsa) {
        int length = RSA_PREAMBLE.length + 4 + rsa.length;
        return ByteBuffer.allocate(4 + length)
                .putShort((short) 0x3082)
                .putShort((short) length)
                .put(RSA_PREAMBLE)
                .putShort((short) 0x0482)
                .putShort((short) rsa.length)
                .put(rsa)
                .array();
    }

    private static String read(Option source, Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw source.location().error("Option \"%s\" names a file that cannot be read.".formatted(source.name()));
        }
    }

    private static Path store(Content content, Option source) {
        return WRITTEN.compute(
                content, (same, file) -> file != null && Files.exists(file) ? file : write(content, source));
    }

    private static Path write(Content content, Option source) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            if (content.key() != null) {
                // PostgreSQL's driver looks for this alias.
                store.setKeyEntry(
                        "user",
                        content.key(),
                        PASSWORD.toCharArray(),
                        content.certificates().toArray(Certificate[]::new));
            } else {
                for (Certificate certificate : content.certificates()) {
                    store.setCertificateEntry("authority" + store.size(), certificate);
                }
            }
            Path file = Files.createTempFile("fed", ".p12");
            file.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(file)) {
                store.store(out, PASSWORD.toCharArray());
            }
            return file;
        } catch (IOException | GeneralSecurityException e) {
            throw source.location()
                    .error("Option \"%s\" cannot be put into a temporary key store (%s).".formatted(source.name(), e));
        }
    }
}
