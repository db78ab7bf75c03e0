package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.colql.ColTable;
import io.colql.IndexDiagnostics;
import io.colql.internal.spring.actuator.Descriptors;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

class KeysAndRetentionTest {
    record Money(double amount, String currency) {}

    record Offer(String shop, String sku, String name, Money price, Instant seen) {}

    static class Offers {
        @Bean
        ColTable<Offer> offers(ColTableFactory factory) {
            return factory.create("offers", Offer.class);
        }
    }

    private static final ApplicationContextRunner OFFERS = BARE.withUserConfiguration(Offers.class);

    private static Offer offer(String sku, String name, Duration age) {
        return new Offer("berlin", sku, name, new Money(1, "EUR"), Instant.now().minus(age));
    }

    @Test
    void aKeyAndIndexesMayNameSeveralColumnsAndPaths() {
        OFFERS.withPropertyValues(
                        "colql.tables.offers.key=shop,sku",
                        "colql.tables.offers.equality-indexes=price.currency",
                        "colql.tables.offers.sorted-indexes=lower(name), shop+price.amount")
                .run(context -> {
                    ColTable<Offer> offers = table(context, Offer.class);
                    offers.upsert(offer("A-1", "tea", Duration.ZERO));
                    offers.upsert(offer("A-1", "salt", Duration.ZERO));

                    assertThat(offers.query().list()).extracting(Offer::name).containsExactly("salt");
                    assertThat(offers.diagnostics().indexes())
                            .extracting(IndexDiagnostics::name)
                            .containsExactlyInAnyOrder(
                                    "unique:shop+sku",
                                    "equality:price.currency",
                                    "sorted:lower(name)",
                                    "sorted:shop+price.amount");
                });
    }

    @Test
    void aMistypedPathIsReported() {
        OFFERS.withPropertyValues("colql.tables.offers.sorted-indexes=price.amuont")
                .run(context -> assertThat(failureReport(context)).contains("price.amount?", "colql.tables.offers"));
    }

    @Test
    void rowsGoByAgeAndByCount() {
        OFFERS.withPropertyValues(
                        "colql.tables.offers.expire-after=1h",
                        "colql.tables.offers.expire-column=seen",
                        "colql.tables.offers.max-rows=2")
                .run(context -> {
                    ColTable<Offer> offers = table(context, Offer.class);
                    Duration recent = Duration.ofMinutes(59);
                    offers.insertMany(List.of(offer("1", "first", recent), offer("2", "old", Duration.ofMinutes(61))));
                    await().until(() -> offers.size() == 1);
                    offers.insertMany(List.of(offer("3", "third", recent), offer("4", "fourth", recent)));
                    await().until(() -> offers.size() == 2);

                    assertThat(offers.query().list()).extracting(Offer::name).containsExactly("third", "fourth");
                    await().untilAsserted(() -> assertThat(
                                    Contexts.describe(context, "offers").retention())
                            .isEqualTo(new Descriptors.Retention("seen", 3_600_000L, 2L, 2)));
                });
    }
}
