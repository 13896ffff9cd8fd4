package org.fedjdbc.exec.spi;

import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.fedjdbc.rewrite.dialect.HomeDialect;

/**
 * The registry of connectors.
 *
 * @param general for the URLs that none of the others knows
 * @param defaultHome what offline planning takes a home to be if its own connector cannot say
 */
public record Connectors(List<Connector> all, Connector general, Connector defaultHome) {
    public interface Provider extends Supplier<Connectors> {}

    private static class Installed {
        static final Connectors ALL = ServiceLoader.load(Provider.class, Provider.class.getClassLoader())
                .findFirst()
                .orElseThrow()
                .get();
    }

    public static Connectors installed() {
        return Installed.ALL;
    }

    Connector named(String wrapper) {
        return all.stream()
                .filter(each -> each.name().equals(wrapper))
                .findFirst()
                .orElseThrow();
    }

    public Connector forUrl(String url) {
        String scheme = Drivers.scheme(url);
        return all.stream()
                .filter(each -> each.schemes().contains(scheme))
                .findFirst()
                .orElse(general);
    }

    /** A home at this URL with its usual settings, for planning without a connection. */
    public HomeDialect assumedHome(String url) {
        return forUrl(url).assumedHome().or(defaultHome::assumedHome).orElseThrow();
    }
}
