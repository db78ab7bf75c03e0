package io.colql.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.spring.ColTableFactory;
import io.colql.spring.ColTables;
import io.colql.spring.ColqlTest;
import io.colql.spring.Follows;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@ColqlTest(
        properties = {
            "colql.tables.customers.source.topic=customers",
            "colql.tables.orders.source.postgres-table=orders"
        })
class FeedInSliceTest {
    @Test
    void aTableStartsNoFeedAndIsFilledByHand(@Autowired ColTable<Customer> customers, @Autowired ColTables tables) {
        customers.insert(new Customer(1, "Ada"));

        assertThat(customers.size()).isEqualTo(1);
        assertThat(tables.isReady("customers")).isTrue();
        assertThat(tables.catchUp("customers")).isCompleted();
    }

    @Test
    void soDoesOneWhoseRecordNamesItsSource(@Autowired ColTableFactory factory, @Autowired ColTables tables) {
        @Follows("public.rental")
        record Rental(@PrimaryKey int id) {}
        ColTable<Rental> rentals = factory.create(Rental.class);
        rentals.insert(new Rental(1));

        assertThat(tables.catchUp("rental", "orders")).isCompleted();
        assertThat(tables.catchUp()).isCompleted();
        assertThat(tables.snapshot().of(rentals).size()).isEqualTo(1);
    }
}
