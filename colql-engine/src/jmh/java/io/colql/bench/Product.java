package io.colql.bench;

import io.colql.ColqlType;
import it.unimi.dsi.fastutil.HashCommon;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** A row of the catalogue. Words that repeat are shared strings, which spares the peers' heaps. */
record Product(
        String shop,
        String sku,
        UUID id,
        String name,
        String category,
        String brand,
        Money price,
        Set<String> tags,
        OffsetDateTime updated) {
    record Money(@ColqlType("decimal(2)") BigDecimal amount, String currency) {}

    static final List<String> SHOPS = numbered("shop", 20);
    static final List<String> CATEGORIES = numbered("category", 200);
    static final List<String> BRANDS = numbered("brand", 5000);
    static final List<String> TAGS = numbered("tag", 2000);
    static final List<String> CURRENCIES = List.of("EUR", "USD", "GBP");
    static final List<String> WORDS =
            IntStream.range(0, 3000).mapToObj(Product::word).toList();

    private static final int MOST_TAGS = 5;
    private static final long FIRST_SECOND = 1_700_000_000;
    private static final int YEAR_SECONDS = 365 * 86_400;

    /** A prime, by which the rows take their keys in no order. */
    private static final long KEY_STEP = 1_000_003;

    private static List<String> numbered(String stem, int count) {
        return IntStream.range(0, count).mapToObj(i -> stem + "-" + i).toList();
    }

    /** Two to four syllables. Every other word has a capital, so that case matters to the order. */
    private static String word(int number) {
        StringBuilder word = new StringBuilder();
        for (int i = 0; i < 2 + number % 3; i++) {
            word.append("bcdfghklmnprstvz".charAt(Generated.below(16, 20 + i, number)));
            word.append("aeiou".charAt(Generated.below(5, 30 + i, number)));
        }
        if (number % 2 == 0) {
            word.setCharAt(0, Character.toUpperCase(word.charAt(0)));
        }
        return word.toString();
    }

    static List<Product> all(int rows) {
        return Generated.list(rows, row -> of(row, rows));
    }

    static Product of(int row, int rows) {
        Set<String> tags = new HashSet<>();
        for (int wanted = Generated.below(MOST_TAGS + 1, 1, row), i = 0; tags.size() < wanted; i++) {
            tags.add(pick(TAGS, 40 + i, row));
        }
        // A fifth of the products have one of the first 40 brands.
        String brand = BRANDS.get((int) (BRANDS.size() * Math.pow(Generated.fraction(2, row), 3)));
        return new Product(
                shopOf(row, rows),
                skuOf(row, rows),
                new UUID(Generated.bits(3, row), Generated.bits(4, row)),
                nameOf(row),
                pick(CATEGORIES, 5, row),
                brand,
                new Money(BigDecimal.valueOf(100 + Generated.below(99_900, 6, row), 2), pick(CURRENCIES, 7, row)),
                Set.copyOf(tags),
                Instant.ofEpochSecond(FIRST_SECOND + Generated.below(YEAR_SECONDS, 8, row))
                        .atOffset(ZoneOffset.ofHours(Generated.below(3, 9, row))));
    }

    static String shopOf(int row, int rows) {
        return SHOPS.get((int) (row * KEY_STEP % rows) % SHOPS.size());
    }

    /** Each shop sells each SKU, so neither column is a key alone. */
    static String skuOf(int row, int rows) {
        return "SKU-" + HexFormat.of().toHexDigits(HashCommon.mix((int) (row * KEY_STEP % rows) / SHOPS.size()));
    }

    /** The number makes it unique in any case, so that all engines give one order. */
    static String nameOf(int row) {
        return pick(WORDS, 10, row) + " " + pick(WORDS, 11, row) + " " + pick(WORDS, 12, row) + " " + row;
    }

    static String pick(List<String> values, int sequence, long position) {
        return values.get(Generated.below(values.size(), sequence, position));
    }

    String lowerName() {
        return name.toLowerCase(Locale.ROOT);
    }

    Product withName(String newName) {
        return new Product(shop, sku, id, newName, category, brand, price, tags, updated);
    }

    /** Returns a number that depends on the rows and on their order. */
    static int digest(Iterable<Product> products) {
        int digest = 0;
        for (Product product : products) {
            digest = (31 * digest + product.digest()) & 0xFFFFFFF;
        }
        return digest;
    }

    int digest() {
        return (id.hashCode() + name.length() + price.amount.hashCode() + tags.size()) & 0xFFFFFFF;
    }
}
