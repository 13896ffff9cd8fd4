package org.fedjdbc.exec.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowBufferTest {
    /** With no budget every page goes to the file, and with a large one none does. */
    @ParameterizedTest
    @ValueSource(longs = {0, 300_000, 1 << 30})
    void rowsComeBackAsTheyWereAsOftenAsTheyAreRead(long budget) throws SQLException {
        Random random = new Random(budget);
        List<Object[]> rows = Stream.generate(() -> new Object[] {value(random), value(random), value(random)})
                .limit(20_000)
                .toList();
        try (RowBuffer buffer = new RowBuffer(3, new MemoryBudget(budget))) {
            for (Object[] row : rows) {
                buffer.add(row);
            }
            for (int reading = 0; reading < 2; reading++) {
                RowSource source = buffer.read();
                for (Object[] row : rows) {
                    assertThat(source.next()).isEqualTo(row);
                }
                assertThat(source.next()).isNull();
            }
        }
    }

    private static Object value(Random random) {
        return switch (random.nextInt(12)) {
            case 0 -> null;
            case 1 -> random.nextLong();
            case 2 -> "é😀".repeat(random.nextInt(2000) == 0 ? 30_000 : random.nextInt(5));
            case 3 ->
                new BigDecimal(new BigInteger(random.nextInt(130), random), random.nextInt(60) - 10)
                        .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1));
            case 4 -> random.nextBoolean();
            case 5 -> List.of(Double.NaN, -0.0, random.nextDouble()).get(random.nextInt(3));
            case 6 -> random.nextFloat();
            case 7 -> random.nextBoolean() ? LocalDate.MIN : LocalDate.ofEpochDay(random.nextInt());
            case 8 ->
                random.nextBoolean()
                        ? LocalDateTime.MAX
                        : LocalDateTime.ofEpochSecond(random.nextInt(), 1000, ZoneOffset.UTC);
            case 9 -> random.nextBoolean() ? Instant.MIN : Instant.ofEpochMilli(random.nextInt());
            case 10 -> new UUID(random.nextLong(), random.nextLong());
            default -> new BigInteger(random.nextInt(100), random).toByteArray();
        };
    }
}
