package io.colql.sample.orders;

import static io.colql.Columns.col;

import io.colql.Condition;
import jakarta.validation.constraints.Pattern;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The request parameters that narrow the orders. One that is absent or empty narrows nothing. */
record OrderFilter(
        @Nullable Long customerId,
        @Nullable BigDecimal minAmount,
        @Nullable BigDecimal maxAmount,
        @Nullable Status status,

        @Pattern(regexp = " *([A-Za-z]{2})? *", message = "must be two letters, such as DE") @Nullable
        String country,

        @Nullable Boolean paid) {

    Condition<Order> condition() {
        List<Condition<Order>> all = new ArrayList<>();
        if (customerId != null) {
            all.add(col(Order::customerId).eq(customerId));
        }
        if (minAmount != null) {
            all.add(col(Order::amount).gte(minAmount));
        }
        if (maxAmount != null) {
            all.add(col(Order::amount).lte(maxAmount));
        }
        if (status != null) {
            all.add(col(Order::status).eq(status));
        }
        if (country != null && !country.isBlank()) {
            all.add(col(Order::country).eq(country.strip().toUpperCase(Locale.ROOT)));
        }
        if (paid != null) {
            all.add(col(Order::paid).eq(paid));
        }
        return Condition.allOf(all);
    }
}
