package org.fedjdbc.connectors.postgresql;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketOption;
import java.util.Map;
import java.util.Properties;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;
import org.fedjdbc.catalog.Options;

/** Gives PostgreSQL's driver sockets with libpq's keep-alive timings, for which it has no settings. The driver makes one by name. */
public final class KeepAliveSockets extends SocketFactory {
    private static final Map<String, SocketOption<Integer>> TIMINGS = Map.of(
            "keepalives_idle", ExtendedSocketOptions.TCP_KEEPIDLE,
            "keepalives_interval", ExtendedSocketOptions.TCP_KEEPINTERVAL,
            "keepalives_count", ExtendedSocketOptions.TCP_KEEPCOUNT);

    private final Properties settings;

    public KeepAliveSockets(Properties settings) {
        this.settings = settings;
    }

    static void configure(Options options, Properties properties) {
        properties.setProperty(
                "tcpKeepAlive", options.flag("keepalives").orElse(true).toString());
        // Zero stands for the system's own.
        TIMINGS.keySet()
                .forEach(name -> options.number(name).filter(value -> value > 0).ifPresent(value -> {
                    properties.setProperty(name, value.toString());
                    properties.setProperty("socketFactory", KeepAliveSockets.class.getName());
                }));
    }

    @Override
    public Socket createSocket() throws IOException {
        return tuned(new Socket());
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return tuned(new Socket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return tuned(new Socket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return tuned(new Socket(host, port, local, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return tuned(new Socket(host, port, local, localPort));
    }

    private Socket tuned(Socket socket) throws IOException {
        for (Map.Entry<String, SocketOption<Integer>> timing : TIMINGS.entrySet()) {
            String value = settings.getProperty(timing.getKey());
            // As in libpq, a timing that the system lacks has no effect.
            if (value != null && socket.supportedOptions().contains(timing.getValue())) {
                socket.setOption(timing.getValue(), Integer.valueOf(value));
            }
        }
        return socket;
    }
}
