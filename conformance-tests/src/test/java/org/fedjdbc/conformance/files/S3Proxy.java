package org.fedjdbc.conformance.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** One S3Proxy for all tests, on loopback, with its objects in memory. It has its own JVM for the sake of its many libraries. */
final class S3Proxy {
    static final String BUCKET = "archive";
    static final URI ADDRESS = start();

    private S3Proxy() {}

    private static URI start() {
        try {
            URI address;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                address = URI.create("http://127.0.0.1:" + free.getLocalPort());
            }
            Path settings = Files.writeString(Files.createTempFile("s3proxy", ".properties"), """
                    s3proxy.endpoint=%s
                    s3proxy.authorization=none
                    s3proxy.ignore-unknown-headers=true
                    jclouds.provider=transient
                    jclouds.identity=none
                    jclouds.credential=none
                    """.formatted(address));
            settings.toFile().deleteOnExit();
            Process server = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:MaxRAMPercentage=50",
                            "-XX:+UseSerialGC",
                            "-Xms1g",
                            // Unconfigured, it spends most of its time on debug messages.
                            "-Dlogback.configurationFile=" + S3Proxy.class.getResource("/files/s3proxy-logback.xml"),
                            "-cp",
                            Path.of("target", "s3proxy.jar").toString(),
                            "org.gaul.s3proxy.Main",
                            "--properties",
                            settings.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
            while (!createBucket(address)) {
                assertThat(server.isAlive()).as("S3Proxy runs").isTrue();
                Thread.sleep(100);
            }
            return address;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean createBucket(URI address) throws IOException {
        java.net.HttpURLConnection request = (java.net.HttpURLConnection)
                address.resolve("/" + BUCKET).toURL().openConnection(java.net.Proxy.NO_PROXY);
        request.setRequestMethod("PUT");
        try {
            return request.getResponseCode() == 200;
        } catch (java.net.ConnectException notYet) {
            return false;
        }
    }
}
