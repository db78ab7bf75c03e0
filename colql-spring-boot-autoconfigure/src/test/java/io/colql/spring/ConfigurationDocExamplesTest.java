package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.spring.shop.Customer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

/** The examples of docs/configuration.md. */
class ConfigurationDocExamplesTest {
    interface CustomerClient {
        Stream<Customer> streamAll();
    }

    static class Beans {
        @Bean
        ColTable<Row> notes(ColTableFactory factory) {
            Schema schema = Schema.builder().column("id", "uint32").build();
            return factory.create("notes", schema, builder -> builder.uniqueIndex("id"));
        }

        @Bean
        Supplier<Stream<Customer>> customerFeed(CustomerClient client) {
            return client::streamAll;
        }
    }

    @Test
    void aBeansTableAndABeanAsSource() {
        Contexts.SHOP
                .withUserConfiguration(Beans.class)
                .withBean(CustomerClient.class, () -> () -> Stream.of(new Customer(1, "Ada")))
                .withPropertyValues("colql.tables.customers.source.bean=customerFeed")
                .run(context -> {
                    ColTables tables = context.getBean(ColTables.class);
                    long rows = tables.refresh("customers").join();

                    assertThat(rows).isEqualTo(1);
                    assertThat(tables.find("notes").orElseThrow().findBy("id", 1))
                            .isEmpty();
                });
    }
}
