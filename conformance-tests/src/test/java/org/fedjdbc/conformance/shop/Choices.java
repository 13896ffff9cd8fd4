package org.fedjdbc.conformance.shop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * The random choices behind one generated statement. They are recorded, so that a failure can be shrunk by
 * generating again from fewer and smaller ones. Zero is always the simplest choice.
 */
public final class Choices {
    private final SplittableRandom random;
    private final List<Integer> script;
    private final List<Integer> made = new ArrayList<>();

    public Choices(long seed) {
        this.random = new SplittableRandom(seed);
        this.script = null;
    }

    private Choices(List<Integer> script) {
        this.random = null;
        this.script = script;
    }

    public int below(int bound) {
        int choice = script == null
                ? random.nextInt(bound)
                : made.size() < script.size() ? script.get(made.size()) % bound : 0;
        made.add(choice);
        return choice;
    }

    public boolean oneIn(int odds) {
        return below(odds) == odds - 1;
    }

    public <T> T of(List<T> options) {
        return options.get(below(options.size()));
    }

    public String of(String... options) {
        return of(List.of(options));
    }

    /** The simplest choices found that still fail. */
    public Choices shrink(Predicate<Choices> fails) {
        List<Integer> best = made;
        int budget = 1500;
        for (int size : new int[] {16, 8, 4, 2, 1, 4, 2, 1}) {
            for (int start = best.size() - size; start >= 0 && budget > 0; start -= size) {
                for (boolean remove : new boolean[] {true, false}) {
                    List<Integer> attempt = new ArrayList<>(best);
                    List<Integer> part =
                            attempt.subList(Math.min(start, attempt.size()), Math.min(start + size, attempt.size()));
                    if (remove) {
                        part.clear();
                    } else {
                        Collections.fill(part, 0);
                    }
                    Choices replay = new Choices(attempt);
                    if (!attempt.equals(best)
                            && budget-- > 0
                            && fails.test(replay)
                            && replay.made.size() <= best.size()) {
                        best = replay.made;
                    }
                }
            }
        }
        return new Choices(best);
    }
}
