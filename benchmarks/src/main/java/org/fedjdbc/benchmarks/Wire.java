package org.fedjdbc.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A stand-in for the network between a loopback port and a server. It delays, counts and can stall the traffic. */
final class Wire implements AutoCloseable {
    private record Packet(ByteBuffer bytes, long due) {}

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    private static final int PACKET_BYTES = 1 << 16;
    private static final int PACKETS_IN_FLIGHT = 256;

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> new Thread(task, "wire"));
    private final AtomicLong roundTrips = new AtomicLong();
    private final Duration delay;
    private volatile long stalledUntil = System.nanoTime();

    /** @param delay is added to each round trip, and does not slow a stream */
    Wire(InetSocketAddress server, Duration delay) throws IOException {
        this.delay = delay;
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                start(() -> connect(client, server));
            }
        });
    }

    private void connect(Socket client, InetSocketAddress address) throws IOException, InterruptedException {
        try (client;
                Socket server = new Socket(address.getAddress(), address.getPort())) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            BlockingQueue<Packet> requests = new ArrayBlockingQueue<>(PACKETS_IN_FLIGHT);
            AtomicBoolean asked = new AtomicBoolean();
            start(() -> queue(client, requests));
            start(() -> deliver(requests, server, asked));
            byte[] buffer = new byte[PACKET_BYTES];
            for (int count = server.getInputStream().read(buffer);
                    count > 0;
                    count = server.getInputStream().read(buffer)) {
                if (asked.getAndSet(false)) {
                    roundTrips.incrementAndGet();
                }
                waitUntil(stalledUntil);
                client.getOutputStream().write(buffer, 0, count);
            }
        }
    }

    /** An empty packet marks the end. */
    private void queue(Socket client, BlockingQueue<Packet> requests) throws IOException, InterruptedException {
        try {
            byte[] buffer = new byte[PACKET_BYTES];
            for (int count = client.getInputStream().read(buffer);
                    count > 0;
                    count = client.getInputStream().read(buffer)) {
                requests.put(
                        new Packet(ByteBuffer.wrap(Arrays.copyOf(buffer, count)), System.nanoTime() + delay.toNanos()));
            }
        } finally {
            requests.put(new Packet(ByteBuffer.allocate(0), 0));
        }
    }

    private void deliver(BlockingQueue<Packet> requests, Socket server, AtomicBoolean asked)
            throws IOException, InterruptedException {
        try (WritableByteChannel out = Channels.newChannel(server.getOutputStream())) {
            for (Packet packet = requests.take(); packet.bytes().hasRemaining(); packet = requests.take()) {
                waitUntil(Math.max(packet.due(), stalledUntil));
                asked.set(true);
                out.write(packet.bytes());
            }
        }
    }

    private static void waitUntil(long time) {
        for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    private void start(Task task) {
        threads.execute(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException hungUp) {
                // That is how every connection ends.
            }
        });
    }

    InetSocketAddress address() {
        return new InetSocketAddress(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    /** How often a server has begun to answer. */
    long roundTrips() {
        return roundTrips.get();
    }

    void stall(Duration time) {
        stalledUntil = System.nanoTime() + time.toNanos();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
