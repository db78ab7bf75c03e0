package io.colql.sample.catalogue;

import static java.util.Objects.requireNonNullElse;

import io.colql.sample.catalogue.Stock.Store;
import jakarta.validation.Valid;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The body of a request to add or replace a product. It lets nothing into the source at which a feed would stop.
 *
 * @param was the product as the editor saw it. With it, only what the editor changed is written
 */
record ProductForm(
        @NotNull
        @Pattern(regexp = VISIBLE, message = "must not be blank")
        @Size(max = 100, message = "must have at most 100 characters")
        @Pattern(regexp = "[^\\p{Cc}\\p{Cs}]*", message = "must be one line of text")
        String name,

        @NotNull(message = "must be a number, and not null or blank")
        @PositiveOrZero
        @Digits(integer = 7, fraction = 2, message = PRICE_RULE)
        @DecimalMax(value = "9999999.99", message = PRICE_RULE) // @Digits overflows on a huge exponent.
        BigDecimal price,

        @Nullable Map<Store, @NotNull(message = "must be a whole number") @PositiveOrZero Integer> stock,

        @Size(max = 10, message = "must be at most 10") @Nullable
        Set<@NotNull @Pattern(regexp = TAG, message = TAG_RULE) String> tags,

        @Valid @Nullable Original was) {

    /** {@code @NotBlank} knows only the spaces of ASCII. */
    private static final String VISIBLE = "(?s).*[^\\s\\p{Z}\\p{Cf}].*";

    private static final String PRICE_RULE = "must have at most 7 digits before the point and 2 after it";

    /** Only decimal digits: a fraction would be stored with a slash, and then be refused at each later edit. */
    private static final String TAG = "[\\p{L}\\p{Nd}][\\p{L}\\p{M}\\p{Nd}\\p{Zs}-]{0,29}";

    private static final String TAG_RULE = "must each be up to 30 letters, digits, spaces or hyphens";

    /** Returns a new product. */
    Listing toListing(UUID id) {
        List<Stock> levels = Stream.of(Store.values())
                .map(store -> new Stock(id, store, stock == null ? 0 : stock.getOrDefault(store, 0)))
                .toList();
        Set<String> tidyTags = Product.tidy(requireNonNullElse(tags, Set.of()));
        return new Listing(id, name.strip(), price.setScale(2), tidyTags, Instant.now(), levels);
    }
}
