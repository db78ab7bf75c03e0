package io.colql.sample.orders;

import static java.util.Objects.requireNonNullElse;

import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The body of a request to change an order. What it leaves out stays as it is. */
record OrderChange(
        @Positive @Digits(integer = 9, fraction = 2) @Nullable
        BigDecimal amount,

        @Positive @Max(Byte.MAX_VALUE) @Nullable Integer quantity,
        @Nullable Status status,
        @Nullable Boolean paid) {

    Order applyTo(Order order) {
        return new Order(
                order.id(),
                order.customerId(),
                order.productId(),
                order.placedAt(),
                amount == null ? order.amount() : amount.doubleValue(),
                quantity == null ? order.quantity() : quantity.byteValue(),
                requireNonNullElse(status, order.status()),
                order.country(),
                requireNonNullElse(paid, order.paid()));
    }
}
