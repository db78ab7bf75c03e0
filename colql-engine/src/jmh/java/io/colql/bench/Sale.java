package io.colql.bench;

import io.colql.ColqlType;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row with no regularity to gain from: a random key and time, a skewed buyer, and a note that mostly differs. */
record Sale(
        @PrimaryKey UUID id,
        @EqualityIndex String buyer,
        String city,
        String note,
        @SortedIndex Instant placed,
        @SortedIndex State state,
        @Nullable Integer store,
        int quantity,
        @ColqlType("decimal(2)") BigDecimal amount,
        double weight,
        double distance) {

    enum State {
        NEW,
        PAID,
        SENT,
        RETURNED
    }

    private static final List<String> WORDS =
            List.of("leave", "at", "the", "door", "Gift", "wrap", "call", "first", "fragile", "after", "six", "Ring");

    /** Returns so many sales over five years, with a buyer for every ten. */
    static Stream<Sale> draw(int rows) {
        SplittableRandom random = new SplittableRandom(rows);
        return Stream.generate(() -> new Sale(
                        new UUID(random.nextLong(), random.nextLong()),
                        "buyer" + (int) (Math.pow(random.nextDouble(), 3) * rows / 10) + "@example.com",
                        "City " + random.nextInt(Math.min(3_000, rows / 3)),
                        word(random) + " " + word(random) + " " + word(random) + " " + random.nextInt(100_000),
                        Instant.ofEpochMilli(random.nextLong(1_580_000_000_000L, 1_740_000_000_000L)),
                        State.values()[random.nextInt(4)],
                        random.nextInt(10) == 0 ? null : random.nextInt(1_000),
                        random.nextInt(1, 20),
                        BigDecimal.valueOf(random.nextInt(1, 100_000), 2),
                        random.nextDouble(50),
                        random.nextGaussian(0, 300)))
                .limit(rows);
    }

    private static String word(SplittableRandom random) {
        return WORDS.get(random.nextInt(WORDS.size()));
    }
}
