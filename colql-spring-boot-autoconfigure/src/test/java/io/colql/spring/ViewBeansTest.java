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
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.health.Status;
import org.springframework.context.ApplicationContext;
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
    void healthNamesAViewsSourcesAndItsFailureButStaysUp() {
        BARE.withUserConfiguration(Shop.class).run(context -> {
            ColTable<Payment> payments = table(context, Payment.class);
            payments.insert(new Payment(1, "Oslo", LocalDate.EPOCH, Long.MAX_VALUE));
            assertThat(healthOfRevenue(context))
                    .containsEntry("ready", true)
                    .containsEntry("rowCount", 1L)
                    .containsEntry("sources", List.of("payment"))
                    .doesNotContainKey("viewError");

            payments.insert(new Payment(2, "Oslo", LocalDate.EPOCH, 1));
            assertThat(healthOfRevenue(context)).containsEntry("viewError", ErrorCode.OVERFLOW);
            assertThat(Contexts.health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(Contexts.health(context).toString()).doesNotContain("Oslo");

            payments.deleteByKey(2);
            assertThat(healthOfRevenue(context)).doesNotContainKey("viewError");
        });
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> healthOfRevenue(ApplicationContext context) {
        return ((Map<String, Map<String, Object>>)
                        Contexts.health(context).getDetails().get("tables"))
                .get("revenue");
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
