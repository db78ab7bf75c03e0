package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.packageOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.spring.notrecord.Invoice;
import io.colql.spring.shop.Customer;
import io.colql.spring.twins.Twins;
import io.colql.spring.unstorable.Basket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;

/** Each mistake stops start-up with a report that names it and says what to change. */
class StartupMistakesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tables.orders.sorted-indexes=amuont       | amount                    | in colql.tables.orders.sorted-indexes
            tables.orders.equality-indexes=paid       | boolean                   | in colql.tables.orders.equality-indexes
            tables.notes.columns.id=integr            | int32                     | Correct colql.tables.notes.columns.id
            tables.orders.columns.id=int64            | both in code              | Remove colql.tables.orders.columns
            tables.odrers.sorted-indexes=amount       | [customers, orders]       | Correct the name
            tables.orders.sorted-index=amount         | left unbound              | colql.tables.orders.sorted-index
            tables.orders.source.refresh=5m           | exactly one of location   | colql.tables.orders.source
            tables.orders.source.query=select 1       | needs a DataSource        | colql.tables.orders.source.data-source
            tables.orders.source.bean=feed            | No bean named 'feed'      | colql.tables.orders.source.bean
            tables.notes.source.location=file:no.csv  | IO_ERROR                  | under colql.tables.notes.source
            tables.orders.source.location=classpath:flights.csv | SCHEMA_MISMATCH           | under colql.tables.orders.source
            tables.orders.snapshot.interval=1m        | needs a path              | colql.tables.orders.snapshot
            tables.orders.snapshot.path=.             | is a directory            | colql.tables.orders.snapshot.path
            indexing.mode=eager                       | BACKGROUND                | colql.indexing.mode
            indexing.memory-budget=-1                 | memory-budget cannot be   | colql.indexing
            executor.pool-size=0                      | pool-size must be at least | colql.executor
            """)
    void inAProperty(String property, String problem, String place) {
        SHOP.withPropertyValues("colql." + property)
                .run(context -> assertThat(failureReport(context)).contains(problem, place));
    }

    @Test
    void twoRecordsWithOneName() {
        BARE.withInitializer(packageOf(Twins.class))
                .run(context -> assertThat(failureReport(context))
                        .contains("Two tables are named 'twins'", "Twins$First", "Twins$Second", "another name"));
    }

    static class SecondOrders {
        @Bean
        ColTable<Customer> more(ColTableFactory factory) {
            return factory.create("orders", Customer.class);
        }
    }

    @Test
    void aBeanWithARecordsName() {
        SHOP.withUserConfiguration(SecondOrders.class)
                .run(context -> assertThat(failureReport(context)).contains("Two tables are named 'orders'", "Rename"));
    }

    @Test
    void aComponentThatCannotBeStored() {
        BARE.withInitializer(packageOf(Basket.class))
                .run(context -> assertThat(failureReport(context)).contains("Basket", "component 'items'"));
    }

    @Test
    void anAnnotatedClassThatIsNoRecord() {
        BARE.withInitializer(packageOf(Invoice.class))
                .run(context -> assertThat(failureReport(context)).contains("Invoice", "Make it a record"));
    }

    @Test
    void aCustomizerThatRenames() {
        SHOP.withBean(ColTableBuilderCustomizer.class, () -> (table, builder) -> builder.name("x"))
                .run(context -> assertThat(failureReport(context)).contains("renamed to 'x'"));
    }
}
