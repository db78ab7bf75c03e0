package io.colql.spring;

import static io.colql.Aggregate.sum;
import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class ViewBeansTest {
    record Payment(@PrimaryKey int id, String store, LocalDate day, long amount) {}

    record Revenue(String store, LocalDate day, long total) {}

    @Configuration(proxyBeanMethods = false)
    static class Shop {
        @Bean
        ColTable<Payment> payments(ColTableFactory factory) {
            return factory.create(Payment.class);
        }

        @Bean
        ColTable<Revenue> revenue(ColTable<Payment> payments) {
            return payments.query()
                    .groupBy("store", "day")
                    .aggregate(sum("amount").as("total"))
                    .materialize(Revenue.class);
        }
    }

    @Test
    void aViewIsATableOfTheApplicationUntilThatCloses() {
        List<ColTable<Revenue>> views = new ArrayList<>();
        BARE.withUserConfiguration(Shop.class).run(context -> {
            table(context, Payment.class).insert(new Payment(1, "Oslo", LocalDate.EPOCH, 5));
            views.add(table(context, Revenue.class));

            assertThat(context.getBean(ColTables.class).find("revenue")).contains(views.get(0));
            assertThat(views.get(0).query().list()).containsExactly(new Revenue("Oslo", LocalDate.EPOCH, 5));
            assertThat(context.getBean(ColTables.class).catchUp("revenue")).isCompleted();
        });
        assertThat(views.get(0).diagnostics().view().failure()).isEqualTo(ErrorCode.INVALID_QUERY);
    }
}
