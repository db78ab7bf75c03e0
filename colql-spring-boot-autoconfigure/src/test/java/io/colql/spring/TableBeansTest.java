package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.orders;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.IndexDiagnostics;
import io.colql.IndexListener;
import io.colql.IndexingPolicy;
import io.colql.QueryListener;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.spring.actuator.ColqlEndpoint;
import io.colql.spring.shop.Customer;
import io.colql.spring.shop.Order;
import jakarta.annotation.PostConstruct;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;

class TableBeansTest {
    private static final String FLIGHTS = "colql.tables.flights.source.location=classpath:flights.csv";

    static class Service {
        @Autowired
        ColTable<Order> byType;

        @Autowired
        ColTable<Row> flights;

        @Autowired
        @Qualifier("notes")
        ColTable<Row> byQualifier;

        @Autowired
        List<ColTable<?>> all;

        long flightsAtStart;

        @PostConstruct
        void start() {
            flightsAtStart = flights.size();
        }
    }

    @Test
    void tablesAreInjectedByTypeAndByNameAndAreFullInPostConstruct() {
        SHOP.withPropertyValues(FLIGHTS, "colql.tables.notes.columns.id=int32")
                .withBean(Service.class)
                .run(context -> {
                    Service service = context.getBean(Service.class);
                    assertThat(service.byType).isSameAs(context.getBean("orders"));
                    assertThat(service.byQualifier.name()).isEqualTo("notes");
                    assertThat(service.flightsAtStart).isEqualTo(3);
                    assertThat(service.all).hasSize(4);
                });
    }

    static class EarlyBird {
        final List<String> seen = new ArrayList<>();

        EarlyBird(ColTables tables) {
            seen.add(tables.find("flights").orElseThrow().name());
            tables.all().forEach(table -> seen.add(table.name()));
        }
    }

    @Test
    void theListOfTablesIsCompleteEvenForTheFirstBean() {
        SHOP.withPropertyValues(FLIGHTS).withBean(EarlyBird.class).run(context -> {
            assertThat(context.getBean(EarlyBird.class).seen)
                    .containsExactly("flights", "customers", "flights", "orders");
            assertThat(tables(context).find("Flights")).isEmpty();
        });
    }

    static class OwnTables {
        @Bean
        ColTable<Order> myOrders(ColTableFactory factory) {
            return factory.create(Order.class);
        }

        @Bean
        ColTable<Row> flights(ColTableFactory factory) {
            Schema schema = Schema.builder().column("carrier", "string").build();
            return factory.create("flights", schema, builder -> builder.uniqueIndex("carrier"));
        }
    }

    @Test
    void theApplicationsOwnBeansTakeOverAndGetTheirProperties() {
        SHOP.withUserConfiguration(OwnTables.class)
                .withPropertyValues(FLIGHTS, "colql.tables.orders.equality-indexes=customerId")
                .run(context -> {
                    assertThat(context).getBeanNames(ColTable.class).containsOnly("myOrders", "flights", "customers");
                    assertThat(orders(context).diagnostics().index("equality:customerId"))
                            .isPresent();
                    assertThat(tables(context).find("flights").orElseThrow().findBy("carrier", "AA"))
                            .isPresent();
                });
    }

    static class PlainTable {
        @Bean
        ColTable<Customer> people() {
            return ColTable.of(Customer.class);
        }
    }

    @Test
    void aBeanBuiltWithoutTheFactoryIsStillListed() {
        SHOP.withUserConfiguration(PlainTable.class).run(context -> {
            customers(context).insert(new Customer(1, "Ada"));
            assertThat(tables(context).find("customers")).containsSame(customers(context));
            assertThat(describe(context, "customers").rowCount()).isEqualTo(1);
        });
    }

    @Test
    void aBeanBuiltWithoutTheFactoryCannotHaveSettings() {
        SHOP.withUserConfiguration(PlainTable.class)
                .withPropertyValues("colql.tables.customers.source.location=classpath:flights.csv")
                .run(context -> assertThat(Contexts.failureReport(context))
                        .contains("colql.tables.customers", "ColTableFactory"));
    }

    @Test
    void aTableMakesWayForAnotherBeanOfItsName() {
        SHOP.withBean("orders", String.class, () -> "a service").run(context -> {
            assertThat(context.getBean("orders")).isEqualTo("a service");
            assertThat(context.getBean("ordersColTable")).isSameAs(orders(context));
        });
    }

    @Test
    void customizersRunAfterTheProperties() {
        ColTableBuilderCustomizer customizer = (table, builder) -> {
            if (table.equals("customers")) {
                builder.equalityIndex("fullName")
                        .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.SYNC));
            }
        };
        SHOP.withPropertyValues("colql.indexing.mode=background")
                .withBean(ColTableBuilderCustomizer.class, () -> customizer)
                .run(context -> {
                    assertThat(customers(context).diagnostics().indexes())
                            .extracting(IndexDiagnostics::name)
                            .containsExactly("unique:id", "equality:fullName");
                    assertThat(customers(context).diagnostics().policy().mode()).isEqualTo(IndexingPolicy.Mode.SYNC);
                    assertThat(orders(context).diagnostics().policy().mode()).isEqualTo(IndexingPolicy.Mode.BACKGROUND);
                });
    }

    @Test
    void listenerBeansHearEveryTable() {
        List<String> queries = new ArrayList<>();
        List<String> events = new ArrayList<>();
        SHOP.withBean(QueryListener.class, () -> info -> queries.add(info.table() + " " + info.operation()))
                .withBean(IndexListener.class, () -> event -> events.add(event.index() + " " + event.type()))
                .run(context -> {
                    assertThat(orders(context).query().count()).isZero();
                    assertThat(customers(context).findBy("id", 1)).isEmpty();
                    orders(context).dropSortedIndex("amount");
                    assertThat(queries).containsExactly("orders count", "customers findBy");
                    assertThat(events).endsWith("sorted:amount DROPPED");
                });
    }

    @Test
    void aTableMadeAtRunTimeJoinsTheOthers() {
        BARE.run(context -> {
            ColTable<Order> archive = context.getBean(ColTableFactory.class).create("archive", Order.class);
            assertThat(tables(context).all()).containsExactly(archive);
        });
    }

    @Test
    void lazyInitializationDoesNotLeaveTheLoadToTheFirstRequest() {
        BARE.withPropertyValues(FLIGHTS)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> assertThat(context.getBeanFactory().containsSingleton("flights"))
                        .isTrue());
    }

    @Test
    void canBeTurnedOff() {
        SHOP.withPropertyValues("colql.enabled=false", FLIGHTS)
                .run(context -> assertThat(context)
                        .doesNotHaveBean(ColTable.class)
                        .doesNotHaveBean(ColTableFactory.class)
                        .doesNotHaveBean(ColqlEndpoint.class)
                        .doesNotHaveBean("colqlTaskExecutor")
                        .doesNotHaveBean("colqlHealthIndicator"));
    }
}
