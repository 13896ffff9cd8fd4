package org.fedjdbc.exec.concurrent;

import java.util.concurrent.ThreadLocalRandom;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.config.Settings;

/** Bounded pauses between attempts. They are random, so that those who collided do not collide again. */
public final class Backoff {
    private final Settings settings;
    private int retries;

    public Backoff(Settings settings) {
        this.settings = settings;
    }

    /** Waits and returns true, unless the attempts are used up. */
    public boolean pause() {
        if (retries >= settings.number(Setting.RETRY_ATTEMPTS)) {
            return false;
        }
        long longest = Math.min(
                settings.number(Setting.RETRY_MAX_BACKOFF),
                (long) settings.number(Setting.RETRY_BACKOFF) << Math.min(retries++, 30));
        try {
            Thread.sleep(ThreadLocalRandom.current().nextLong(longest + 1));
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
