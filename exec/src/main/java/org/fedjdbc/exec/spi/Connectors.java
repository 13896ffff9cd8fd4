package org.fedjdbc.exec.spi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.fedjdbc.catalog.Wrapper;
import org.fedjdbc.rewrite.dialect.HomeDialect;

/**
 * The registry of connectors.
 *
 * @param all of several with one name, the first is the wrapper of that name
 * @param general for the URLs that none of them knows
 * @param defaultHome the URL of the home of an application that has none
 */
public record Connectors(List<Connector> all, Connector general, String defaultHome) {
    public List<Wrapper> wrappers() {
        Map<String, Wrapper> byName = new LinkedHashMap<>();
        all.forEach(connector -> byName.putIfAbsent(connector.name(), connector));
        return List.copyOf(byName.values());
    }

    public Connector forUrl(String url) {
        String scheme = Drivers.scheme(url);
        for (Connector connector : all) {
            for (JdbcDriver driver : connector.drivers()) {
                if (driver.scheme().equals(scheme)) {
                    return connector;
                }
            }
        }
        return general;
    }

    /** The home at this URL with its usual settings, or else the default one, for planning without a connection. */
    public HomeDialect assumedHome(String url) {
        return forUrl(url)
                .assumedHome()
                .or(() -> forUrl(defaultHome).assumedHome())
                .orElseThrow();
    }
}
