package io.colql.sample.catalogue;

import static java.util.Objects.requireNonNullElse;

import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The body of a request to add or replace a product. It lets nothing into the source at which the feed would stop. */
record ProductForm(
        @NotNull
        @Pattern(regexp = VISIBLE, message = "must not be blank")
        @Size(max = 100, message = "must have at most 100 characters")
        @Pattern(regexp = "[^\\p{Cc}\\p{Cs}]*", message = "must be one line of text")
        String name,

        @NotNull
        @PositiveOrZero
        @Digits(integer = 7, fraction = 2, message = "must have at most 7 digits before the point and 2 after it")
        BigDecimal price,

        @NotNull @PositiveOrZero Integer stock,

        @Size(max = 10, message = "must be at most 10") @Nullable
        Set<@NotNull @Pattern(regexp = TAG, message = TAG_RULE) String> tags) {

    /** {@code @NotBlank} knows only the spaces of ASCII. */
    private static final String VISIBLE = "(?s).*[^\\s\\p{Z}\\p{Cf}].*";

    private static final String TAG = "[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} -]{0,29}";
    private static final String TAG_RULE = "must each be up to 30 letters, digits, spaces or hyphens";

    Product toProduct(UUID id) {
        return new Product(id, name.strip(), price, stock, requireNonNullElse(tags, Set.of()), Instant.now());
    }
}
