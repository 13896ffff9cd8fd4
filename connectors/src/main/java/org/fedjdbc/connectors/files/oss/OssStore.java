package org.fedjdbc.connectors.files.oss;

import static java.util.Objects.requireNonNullElse;

import com.aliyun.oss.ClientBuilderConfiguration;
import com.aliyun.oss.ClientException;
import com.aliyun.oss.InconsistentException;
import com.aliyun.oss.OSS;
import com.aliyun.oss.OSSClientBuilder;
import com.aliyun.oss.OSSException;
import com.aliyun.oss.common.comm.SignVersion;
import com.aliyun.oss.model.DeleteObjectsRequest;
import com.aliyun.oss.model.GetObjectRequest;
import com.aliyun.oss.model.ListObjectsV2Request;
import com.aliyun.oss.model.ListObjectsV2Result;
import com.aliyun.oss.model.OSSObject;
import com.aliyun.oss.model.OSSObjectSummary;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.logging.Level;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.connectors.files.store.ObjectChanged;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.StoredObject;

/** A bucket, through Aliyun's SDK. */
public final class OssStore implements ObjectStore {
    private static final int ATTEMPTS = 5;
    private static final int FIRST_PAUSE_MS = 100;
    private static final int PAGE = 1000;
    private static final int MOST_CONNECTIONS = 1024;
    private static final Set<String> PASSING = Set.of(
            "InternalError",
            "ServiceUnavailable",
            "RequestTimeout",
            "SlowDown",
            "QpsLimitExceeded",
            "DownloadTrafficRateLimitExceeded",
            "UploadTrafficRateLimitExceeded",
            "TotalQpsLimitExceeded",
            "InvalidResponse",
            "InvalidDigest");
    /** The SDK logs each refusal whole, and OSS quotes the signed request in one, with its token. */
    private static final java.util.logging.Logger SDK_LOG = java.util.logging.Logger.getLogger("com.aliyun.oss");

    @FunctionalInterface
    private interface Request<T> {
        T send() throws IOException;
    }

    private final String bucket;
    private final OssCredentials credentials;
    private final OSS client;

    private OssStore(Server server, UserMapping mapping) {
        OssAddress address = OssAddress.of(server);
        this.bucket = address.bucket();
        this.credentials = new OssCredentials(server, mapping);
        credentials.getCredentials();
        if (SDK_LOG.getLevel() == null) {
            SDK_LOG.setLevel(Level.OFF);
        }
        ClientBuilderConfiguration settings = new ClientBuilderConfiguration();
        settings.setSignatureVersion(SignVersion.V4);
        settings.setSLDEnabled(address.hasBucketInPath());
        settings.setConnectionTimeout(
                1000 * server.options().number("oss_connect_timeout").orElse(10));
        settings.setSocketTimeout(
                1000 * server.options().number("oss_speed_time").orElse(15));
        settings.setMaxConnections(MOST_CONNECTIONS);
        settings.setUseReaper(false);
        settings.setRedirectEnable(false);
        // The SDK's own retries do not cover a body that breaks off.
        settings.setMaxErrorRetry(0);
        this.client = OSSClientBuilder.create()
                .endpoint(address.endpoint().toString())
                .region(address.region())
                .credentialsProvider(credentials)
                .clientConfiguration(settings)
                .build();
    }

    /** The caller must know that the SDK is on the classpath. */
    public static ObjectStore open(Server server, UserMapping mapping) {
        return new OssStore(server, mapping);
    }

    @Override
    public List<StoredObject> list(String prefix, Predicate<String> enter) throws IOException {
        List<StoredObject> found = new ArrayList<>();
        // One flat listing takes fewer requests than one for each of many partitions.
        ListObjectsV2Request request =
                new ListObjectsV2Request(bucket).withPrefix(prefix).withMaxKeys(PAGE);
        for (boolean more = true; more; ) {
            ListObjectsV2Result page = send("list", prefix, () -> client.listObjectsV2(request));
            for (OSSObjectSummary summary : page.getObjectSummaries()) {
                List<String> path = List.of(
                        summary.getKey().substring(prefix.lastIndexOf('/') + 1).split("/", -1));
                if (!summary.getKey().endsWith("/")
                        && path.subList(0, path.size() - 1).stream().allMatch(enter)) {
                    found.add(object(summary));
                }
            }
            more = page.isTruncated();
            request.setContinuationToken(page.getNextContinuationToken());
        }
        return found;
    }

    private static StoredObject object(OSSObjectSummary summary) {
        return new StoredObject(
                summary.getKey(),
                summary.getSize(),
                summary.getETag(),
                summary.getLastModified().toInstant());
    }

    /** Unlike the answer to HEAD, that to a listing says why it was refused. A key sorts before all that it starts. */
    @Override
    public Optional<StoredObject> find(String key) throws IOException {
        return send(
                        "look for",
                        key,
                        () -> client.listObjectsV2(
                                new ListObjectsV2Request(bucket).withPrefix(key).withMaxKeys(1)))
                .getObjectSummaries()
                .stream()
                .filter(summary -> summary.getKey().equals(key))
                .map(OssStore::object)
                .findFirst();
    }

    @Override
    public void read(StoredObject object, long offset, byte[] into, int from, int length) throws IOException {
        GetObjectRequest request = new GetObjectRequest(bucket, object.key());
        request.setRange(offset, offset + length - 1);
        // Otherwise a range past the end gets the whole object.
        request.addHeader("x-oss-range-behavior", "standard");
        if (!object.version().equals(StoredObject.ONLY_VERSION)) {
            request.setMatchingETagConstraints(List.of('"' + object.version() + '"'));
        }
        String wanted = "bytes " + offset + "-" + (offset + length - 1) + "/" + object.size();
        send("read", object.key(), () -> {
            OSSObject reply = client.getObject(request);
            try {
                Object range = reply.getObjectMetadata().getRawMetadata().get("Content-Range");
                if (range == null
                        ? length != object.size() || reply.getObjectMetadata().getContentLength() != length
                        : !wanted.equals(range)) {
                    throw new ObjectChanged(locate(object.key()));
                }
                if (reply.getObjectContent().readNBytes(into, from, length) < length) {
                    throw new EOFException("The reply broke off.");
                }
                reply.close();
                return length;
            } catch (IOException e) {
                // An ordinary close would first read all the rest.
                reply.forcedClose();
                throw e;
            }
        });
    }

    @Override
    public void put(String key, Path content) throws IOException {
        send("write", key, () -> client.putObject(bucket, key, content.toFile()));
    }

    @Override
    public void put(String key, byte[] content) throws IOException {
        send("write", key, () -> client.putObject(bucket, key, new ByteArrayInputStream(content)));
    }

    @Override
    public boolean copy(String from, String to) throws IOException {
        try {
            send("copy", from, () -> client.copyObject(bucket, from, bucket, to));
            return true;
        } catch (ObjectChanged gone) {
            return false;
        }
    }

    @Override
    public boolean move(String from, String to) throws IOException {
        boolean copied = copy(from, to);
        if (copied) {
            delete(List.of(from));
        }
        return copied;
    }

    @Override
    public void delete(List<String> keys) throws IOException {
        for (int start = 0; start < keys.size(); start += PAGE) {
            List<String> page = keys.subList(start, Math.min(keys.size(), start + PAGE));
            send(
                    "delete",
                    page.get(0),
                    () -> page.size() == 1
                            ? client.deleteObject(bucket, page.get(0))
                            : client.deleteObjects(new DeleteObjectsRequest(bucket)
                                    .withKeys(page)
                                    .withQuiet(true)));
        }
    }

    /** Every request here can be repeated. The SDK's exceptions are not kept as causes, since they may hold secrets. */
    private <T> T send(String verb, String key, Request<T> request) throws IOException {
        for (int attempt = 1; ; attempt++) {
            String problem;
            boolean passing = true;
            try {
                return request.send();
            } catch (OSSException e) {
                String code = requireNonNullElse(e.getErrorCode(), "InvalidResponse");
                if (code.matches("NoSuchKey|PreconditionFailed|InvalidRange")) {
                    throw new ObjectChanged(locate(key));
                }
                passing = PASSING.contains(code);
                problem = "%s: %s (request %s)".formatted(code, e.getErrorMessage(), e.getRequestId());
            } catch (ObjectChanged e) {
                throw e;
            } catch (ClientException e) {
                problem = e.getErrorCode() + ": " + e.getErrorMessage();
            } catch (InconsistentException | IOException e) {
                problem = String.valueOf(e.getMessage());
            }
            if (!passing || attempt == ATTEMPTS) {
                throw new IOException("Cannot %s %s%s. %s"
                        .formatted(
                                verb,
                                locate(key),
                                attempt > 1 ? " in " + attempt + " attempts" : "",
                                credentials.mask(problem)));
            }
            pause(attempt);
        }
    }

    private static void pause(int attempt) throws InterruptedIOException {
        try {
            long longest = (long) FIRST_PAUSE_MS << (attempt - 1);
            Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 2, longest));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The transfer was cancelled.");
        }
    }

    @Override
    public String locate(String key) {
        return "oss://" + bucket + "/" + key;
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
