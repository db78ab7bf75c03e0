package io.colql;

import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class ViewsDocExamplesTest {
    record Store(@PrimaryKey int id, String city) {}

    record Payment(
            @PrimaryKey int id,
            int storeId,
            LocalDate day,
            @ColqlType("decimal(2)") BigDecimal amount) {}

    @Test
    void theFirstTwoViews() {
        ColTable<Store> stores = ColTable.of(Store.class);
        ColTable<Payment> payments = ColTable.of(Payment.class);
        stores.insert(new Store(1, "Oslo"));
        payments.insert(new Payment(1, 1, LocalDate.EPOCH, BigDecimal.TEN));
        record Revenue(
                String store,
                LocalDate day,
                long count,
                @SortedIndex @ColqlType("decimal(2)") BigDecimal total) {}

        ColTable<Revenue> revenue = payments.query()
                .groupBy(lookup(col(Payment::storeId), stores, col(Store::city)).as("store"), col(Payment::day))
                .aggregate(sum(col(Payment::amount)).as("total"))
                .materialize(Revenue.class);

        List<Revenue> best =
                revenue.query().orderBy(col(Revenue::total).desc()).limit(10).list();

        record Card(int id, String city, long payments) {}

        var paid = related(col(Store::id), payments, col(Payment::storeId));
        ColTable<Card> cards =
                stores.query().select(Card.class, paid.count().as("payments")).materialize();

        assertThat(best).containsExactly(new Revenue("Oslo", LocalDate.EPOCH, 1, new BigDecimal("10.00")));
        assertThat(cards.query().list()).containsExactly(new Card(1, "Oslo", 1));
    }
}
