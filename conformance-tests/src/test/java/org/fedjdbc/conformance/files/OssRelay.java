package org.fedjdbc.conformance.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.aliyun.oss.common.utils.CRC64;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes {@link S3Proxy} answer as OSS does: it wants a V4 signature for its region, sends a CRC of each upload, and
 * gives the whole object for a range past its end. It also delays, throttles and breaks requests when told to.
 */
final class OssRelay implements AutoCloseable {
    static final String ID = "LTAI-relay-id";
    static final String KEY = "relay-secret-key";
    static final String REGION = "cn-hangzhou";

    private static final int SLICE = 256 << 10;

    enum Fate {
        SERVED,
        UNAVAILABLE,
        DENIED,
        /** Half of the reply's body is sent. */
        CUT_SHORT,
        /** It takes effect, but gets no answer. */
        UNANSWERED,
        /** One byte of an upload changes on the way. */
        CORRUPTED
    }

    /** @param key empty for a listing or a bulk delete */
    record Request(String method, String key) {
        boolean isDownload() {
            return method.equals("GET") && !key.isEmpty();
        }

        boolean changes() {
            return !method.equals("GET");
        }
    }

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("http.maxConnections", "64");
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    final AtomicLong downloaded = new AtomicLong();
    final AtomicInteger mostAtOnce = new AtomicInteger();
    volatile Function<Request, Fate> fate = request -> Fate.SERVED;
    volatile Consumer<Request> afterEffect = request -> {};
    volatile String token;
    volatile Duration latency = Duration.ZERO;
    /** For each connection; zero for no limit. */
    volatile long bytesPerSecond;

    private final AtomicInteger underWay = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final URI upstream = S3Proxy.ADDRESS;
    private final HttpServer server;

    OssRelay() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            mostAtOnce.accumulateAndGet(underWay.incrementAndGet(), Math::max);
            try {
                serve(exchange);
                exchange.close();
            } finally {
                underWay.decrementAndGet();
            }
        });
        server.start();
    }

    /** The options of a server that leads here. */
    String options() {
        return "host 'http://127.0.0.1:%d', region '%s', bucket '%s', id '%s', key '%s', oss_speed_time '120'"
                .formatted(server.getAddress().getPort(), REGION, S3Proxy.BUCKET, ID, KEY);
    }

    private void serve(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getRequestHeaders();
        ByteArrayOutputStream received = new ByteArrayOutputStream(
                Integer.parseInt(requireNonNullElse(headers.getFirst("Content-Length"), "0")));
        copy(exchange.getRequestBody(), received, Long.MAX_VALUE);
        byte[] body = received.toByteArray();
        Request request = new Request(
                exchange.getRequestMethod(), exchange.getRequestURI().getPath().replaceFirst("/[^/]*/?", ""));
        requests.add(request);
        LockSupport.parkNanos(latency.toNanos());
        String signature = String.valueOf(headers.getFirst("Authorization"));
        if (!signature.matches("OSS4-HMAC-SHA256 Credential=" + ID + "/\\d{8}/" + REGION
                        + "/oss/aliyun_v4_request,.*Signature=\\p{XDigit}{64}")
                || !Objects.equals(token, headers.getFirst("x-oss-security-token"))) {
            refuse(
                    exchange,
                    403,
                    "SignatureDoesNotMatch",
                    "Not valid: " + signature + " " + headers.getFirst("x-oss-security-token"));
            return;
        }
        Fate decided = fate.apply(request);
        switch (decided) {
            case UNAVAILABLE -> refuse(exchange, 503, "ServiceUnavailable", "Please reduce your request rate.");
            case DENIED -> refuse(exchange, 403, "AccessDenied", "You have no right to access this object.");
            default -> {
                if (decided == Fate.CORRUPTED) {
                    body[0] ^= 1;
                }
                forward(exchange, request, body, decided);
            }
        }
    }

    private void forward(HttpExchange exchange, Request request, byte[] body, Fate decided) throws IOException {
        HttpURLConnection reply = send(exchange, body, true);
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (range != null
                && !exchange.getRequestHeaders().containsKey("x-oss-range-behavior")
                && (reply.getResponseCode() == 416
                        || (reply.getResponseCode() == 206
                                && !reply.getHeaderField("Content-Range").startsWith(range.replace('=', ' ') + "/")))) {
            reply.disconnect();
            reply = send(exchange, body, false);
        }
        int status = reply.getResponseCode();
        afterEffect.accept(request);
        if (decided == Fate.UNANSWERED) {
            throw new IOException("The reply is lost.");
        }
        for (String name : List.of("ETag", "Last-Modified", "Content-Range", "Content-Type")) {
            Optional.ofNullable(reply.getHeaderField(name))
                    .ifPresent(value -> exchange.getResponseHeaders().set(name, value));
        }
        exchange.getResponseHeaders().set("x-oss-request-id", "R" + requests.size());
        if (request.method().equals("PUT") && body.length > 0) {
            CRC64 crc = new CRC64();
            crc.update(body, body.length);
            exchange.getResponseHeaders().set("x-oss-hash-crc64ecma", Long.toUnsignedString(crc.getValue()));
        }
        try (InputStream content = status < 400
                ? reply.getInputStream()
                : requireNonNullElse(reply.getErrorStream(), InputStream.nullInputStream())) {
            if (status >= 400 || !request.isDownload()) {
                answer(
                        exchange,
                        status,
                        new String(content.readAllBytes(), UTF_8)
                                .replace(" xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\"", ""));
                return;
            }
            long length = reply.getContentLengthLong();
            exchange.sendResponseHeaders(status, length);
            downloaded.addAndGet(length);
            copy(content, exchange.getResponseBody(), decided == Fate.CUT_SHORT ? length / 2 : length);
            if (decided == Fate.CUT_SHORT) {
                exchange.getResponseBody().flush();
                throw new IOException("The reply breaks off.");
            }
        }
    }

    private HttpURLConnection send(HttpExchange exchange, byte[] body, boolean ranged) throws IOException {
        HttpURLConnection request = (HttpURLConnection)
                upstream.resolve(exchange.getRequestURI()).toURL().openConnection(java.net.Proxy.NO_PROXY);
        request.setRequestMethod(exchange.getRequestMethod());
        for (String name : List.of(
                ranged ? "Range" : "If-Match", "If-Match", "Content-Type", "Content-MD5", "x-oss-copy-source")) {
            Optional.ofNullable(exchange.getRequestHeaders().getFirst(name))
                    .ifPresent(value -> request.setRequestProperty(name.replace("x-oss", "x-amz"), value));
        }
        if (exchange.getRequestMethod().matches("PUT|POST")) {
            request.setDoOutput(true);
            request.setFixedLengthStreamingMode(body.length);
            try (OutputStream out = request.getOutputStream()) {
                out.write(body);
            }
        }
        return request;
    }

    private void copy(InputStream from, OutputStream to, long most) throws IOException {
        long start = System.nanoTime();
        byte[] slice = new byte[SLICE];
        for (long copied = 0; copied < most; ) {
            int length = from.readNBytes(slice, 0, (int) Math.min(SLICE, most - copied));
            if (length == 0) {
                return;
            }
            copied += length;
            if (bytesPerSecond > 0) {
                LockSupport.parkNanos(start + copied * 1_000_000_000 / bytesPerSecond - System.nanoTime());
            }
            to.write(slice, 0, length);
        }
    }

    private static void refuse(HttpExchange exchange, int status, String code, String message) throws IOException {
        answer(
                exchange,
                status,
                "<Error><Code>%s</Code><Message>%s</Message><RequestId>R0</RequestId></Error>"
                        .formatted(code, message));
    }

    private static void answer(HttpExchange exchange, int status, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
