package io.colql.sample.orders;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The body of a request to create an order. Unless it says otherwise, the order is new, unpaid and placed now. */
record NewOrder(
        @NotNull @Positive Long id,
        @NotNull @Positive Integer customerId,
        @Nullable UUID productId,
        @Nullable Instant placedAt,

        @NotNull @Positive @Digits(integer = 9, fraction = 2)
        BigDecimal amount,

        @NotNull @Positive @Max(Byte.MAX_VALUE) Integer quantity,
        @Nullable Status status,

        @NotNull @Pattern(regexp = "[A-Z]{2}", message = "must be two capital letters")
        String country,

        boolean paid) {

    Order toOrder() {
        return new Order(
                id,
                customerId,
                productId,
                requireNonNullElseGet(placedAt, Instant::now),
                amount.doubleValue(),
                quantity.byteValue(),
                requireNonNullElse(status, Status.NEW),
                country,
                paid);
    }
}
