package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.packageOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.spring.notrecord.Invoice;
import io.colql.spring.shop.Customer;
import io.colql.spring.twins.Twins;
import io.colql.spring.unstorable.Basket;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Each mistake stops start-up with a report that names it and says what to change. */
class StartupMistakesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tables.orders.sorted-indexes=amuont       | amount                    | in colql.tables.orders.sorted-indexes
            tables.orders.equality-indexes=paid       | boolean                   | in colql.tables.orders.equality-indexes
            tables.orders.key=id,custmerId            | customerId?               | Correct colql.tables.orders.key
            tables.orders.expire-after=1h             | expire-column go together | colql.tables.orders
            tables.orders.max-rows=-1                 | cannot limit its rows     | Correct colql.tables.orders.max-rows
            tables.notes.columns.id=integr            | int32                     | Correct colql.tables.notes.columns.id
            tables.orders.columns.id=int64            | both in code              | Remove colql.tables.orders.columns
            tables.odrers.sorted-indexes=amount       | [customers, orders]       | Correct the name
            tables.orders.sorted-index=amount         | left unbound              | colql.tables.orders.sorted-index
            tables.orders.source.refresh=5m           | exactly one of location   | colql.tables.orders.source
            tables.orders.source.query=select 1       | needs a DataSource        | colql.tables.orders.source.data-source
            tables.orders.source.query=select 2       | needs a DataSource        | Add the Spring Boot starter
            tables.orders.source.bean=feed            | No bean named 'feed'      | colql.tables.orders.source.bean
            tables.notes.source.location=file:no.csv  | IO_ERROR                  | under colql.tables.notes.source
            tables.orders.source.location=classpath:flights.csv | SCHEMA_MISMATCH           | under colql.tables.orders.source
            tables.orders.snapshot.interval=1m        | needs a path              | colql.tables.orders.snapshot
            tables.orders.snapshot.path=.             | is a directory            | colql.tables.orders.snapshot.path
            tables.café.columns.id=int32              | drops letters             | colql.tables[café]
            indexing.mode=eager                       | BACKGROUND                | colql.indexing.mode
            indexing.memory-budget=-1                 | memory-budget cannot be   | colql.indexing
            executor.pool-size=0                      | pool-size must be at least | colql.executor
            """)
    void inAProperty(String property, String problem, String place) {
        SHOP.withPropertyValues("colql." + property)
                .run(context -> assertThat(failureReport(context)).contains(problem, place));
    }

    @Test
    void twoEntriesThatBootWouldMerge() {
        BARE.withPropertyValues("colql.tables.order_lines.columns.a=int8", "colql.tables.orderLines.columns.b=int8")
                .run(context -> assertThat(failureReport(context)).contains("order_lines", "orderLines", "one entry"));
    }

    @Test
    void aTypoInAQuery() {
        SHOP.withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:"))
                .withPropertyValues("colql.tables.orders.source.query=select * from ordrs")
                .run(context -> assertThat(failureReport(context)).contains("\"ORDRS\" not found"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anEntryThatNearlyNamesARecordsTableIsOnlyWarnedOf(CapturedOutput log) {
        SHOP.withPropertyValues("colql.tables.order.source.location=classpath:flights.csv")
                .run(context -> assertThat(log).contains("If it is meant for table 'orders'"));
    }

    @Test
    void theFactoryRefusesWithACodedError() {
        SHOP.run(context -> assertThatThrownBy(
                        () -> context.getBean(ColTableFactory.class).create(Customer.class))
                .isInstanceOf(ColqlException.class)
                .hasMessageStartingWith("INVALID_ARGUMENT: Two tables are named 'customers'"));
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
