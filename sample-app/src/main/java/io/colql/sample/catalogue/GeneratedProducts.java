package io.colql.sample.catalogue;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Made-up household goods, the same on every run. */
public final class GeneratedProducts {
    private static final Instant OPENING = Instant.parse("2025-01-01T00:00:00Z");

    private record Kind(String name, String room, int typicalPrice, String materials) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("Armchair", "living room", 320, "oak wool linen"),
            new Kind("Basket", "living room", 18, "bamboo linen"),
            new Kind("Bench", "garden", 140, "oak steel"),
            new Kind("Blanket", "bedroom", 55, "wool linen"),
            new Kind("Bookcase", "office", 160, "oak bamboo steel"),
            new Kind("Bowl", "kitchen", 12, "ceramic glass bamboo"),
            new Kind("Carafe", "kitchen", 22, "glass ceramic"),
            new Kind("Chef’s knife", "kitchen", 60, "steel ceramic"),
            new Kind("Crêpe pan", "kitchen", 35, "steel copper"),
            new Kind("Cushion", "bedroom", 24, "wool linen"),
            new Kind("Desk", "office", 260, "oak bamboo"),
            new Kind("Desk lamp", "office", 48, "steel copper glass"),
            new Kind("Étagère", "living room", 110, "oak bamboo steel"),
            new Kind("Kettle", "kitchen", 45, "steel copper glass"),
            new Kind("Lantern", "garden", 30, "glass copper"),
            new Kind("Mirror", "bedroom", 70, "glass oak"),
            new Kind("Planter", "garden", 26, "ceramic steel"),
            new Kind("Rug", "living room", 130, "wool linen"),
            new Kind("Saucepan", "kitchen", 40, "steel copper"),
            new Kind("Teapot", "kitchen", 28, "ceramic glass"),
            new Kind("Vase", "living room", 20, "ceramic glass"));
    private static final List<String> SERIES = List.of(
            "Alder", "Brook", "Cove", "Dune", "Ember", "Fjord", "Grove", "Heath", "Isle", "Moor", "Reed", "Tarn");
    private static final List<String> EXTRAS = List.of("handmade", "recycled", "sale", "gift");

    private GeneratedProducts() {}

    /** Returns the id of the product with this number, counted from 1. */
    public static UUID id(int number) {
        return new UUID(0, number);
    }

    static List<Listing> first(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(GeneratedProducts::get).toList();
    }

    private static Listing get(int number) {
        SplittableRandom random = new SplittableRandom(number);
        Kind kind = pick(KINDS, random);
        String name = kind.name() + " " + pick(SERIES, random) + " " + random.nextInt(100, 1000);
        long cents = Math.round(kind.typicalPrice() * random.nextDouble(5, 20)) * 10;
        Set<String> tags = new HashSet<>();
        tags.add(kind.room());
        tags.add(pick(List.of(kind.materials().split(" ")), random));
        EXTRAS.stream().filter(extra -> random.nextInt(6) == 0).forEach(tags::add);
        // Each poll reads the rows within its overlap of the newest again, so these are spread over the past.
        Instant updatedAt = OPENING.plusSeconds(10L * number);
        List<Stock> levels = Stream.of(Stock.Store.values())
                .map(store -> new Stock(id(number), store, Math.max(0, random.nextInt(-30, 70))))
                .toList();
        return new Listing(id(number), name, BigDecimal.valueOf(cents, 2), tags, updatedAt, levels);
    }

    private static <T> T pick(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
