package io.colql.spring;

import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.orders;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.IndexEvent;
import io.colql.IndexListener;
import io.colql.QueryInfo;
import io.colql.QueryListener;
import io.colql.TableView;
import io.colql.spring.shop.Customer;
import io.colql.spring.shop.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Listener beans that need a table, which in turn needs its listeners. */
class ListenerBeansTest {
    abstract static class Audit implements QueryListener, IndexListener {
        final List<String> heard = new ArrayList<>();

        abstract TableView<Order> table();

        @Override
        public void onQuery(QueryInfo info) {
            heard.add(info.table() + " " + info.operation());
        }

        @Override
        public void onIndexEvent(IndexEvent event) {
            heard.add(event.index() + " " + event.type());
        }
    }

    static class ByConstructor extends Audit {
        private final ColTable<Order> orders;

        ByConstructor(ColTable<Order> orders, ColTable<Customer> unused) {
            this.orders = orders;
        }

        @Override
        TableView<Order> table() {
            return orders;
        }
    }

    static class ByLazyParameter extends ByConstructor {
        ByLazyParameter(@Lazy ColTable<Order> orders, @Lazy ColTable<Customer> customers) {
            super(orders, customers);
        }
    }

    static class ByLazyField extends Audit {
        @Lazy
        @Autowired
        TableView<Order> orders;

        @Override
        TableView<Order> table() {
            return orders;
        }
    }

    @Lazy
    static class LazyItself extends ByConstructor {
        LazyItself(ColTable<Order> orders, ColTable<Customer> customers) {
            super(orders, customers);
        }
    }

    record Search(ColTable<Order> orders, ColTable<Customer> customers) {}

    static class ThroughAService extends ByConstructor {
        ThroughAService(Search search) {
            super(search.orders(), search.customers());
        }
    }

    static Stream<Arguments> listenersAndOrders() {
        return Stream.of(
                        ByConstructor.class,
                        ByLazyParameter.class,
                        ByLazyField.class,
                        LazyItself.class,
                        ThroughAService.class)
                .flatMap(audit -> Stream.of(Arguments.of(audit, Search.class), Arguments.of(Search.class, audit)));
    }

    @ParameterizedTest
    @MethodSource("listenersAndOrders")
    void aListenerMayInjectTablesWhicheverBeanIsMadeFirst(Class<?> first, Class<?> second) {
        SHOP.withUserConfiguration(first, second).run(context -> {
            assertThat(orders(context).query().count()).isZero();
            assertThat(customers(context).findBy("id", 1)).isEmpty();
            orders(context).dropSortedIndex("amount");

            Audit audit = context.getBean(Audit.class);
            assertThat(audit.heard).endsWith("orders count", "customers findBy", "sorted:amount DROPPED");
            assertThat(audit.table()).isSameAs(orders(context));
        });
    }

    static class Lambdas {
        final List<String> heard = new ArrayList<>();

        @Bean
        Boolean queryAtStartUp(ColTable<Order> orders) {
            return orders.query().count() == 0;
        }

        @Bean
        QueryListener late(ColTable<Order> orders) {
            return info -> {
                heard.add("late " + orders.name());
                throw new IllegalStateException("a listener's failure is its own");
            };
        }

        @Bean
        @org.springframework.core.annotation.Order(2)
        QueryListener second() {
            return info -> heard.add("second");
        }

        @Bean
        @org.springframework.core.annotation.Order(1)
        QueryListener first() {
            return info -> heard.add("first");
        }
    }

    @Test
    void theOtherListenersStillHearStartUpAndKeepTheirOrder() {
        SHOP.withUserConfiguration(Lambdas.class).run(context -> {
            List<String> heard = context.getBean(Lambdas.class).heard;
            assertThat(heard).containsOnlyOnce("first", "second").doesNotContain("late orders");
            heard.clear();

            assertThat(orders(context).query().count()).isZero();
            assertThat(heard).containsExactly("first", "second", "late orders");
        });
    }

    @Test
    void lazyInitializationDoesNotLeaveOneDeaf() {
        SHOP.withUserConfiguration(ByConstructor.class)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> {
                    assertThat(orders(context).query().count()).isZero();
                    assertThat(context.getBean(Audit.class).heard).containsExactly("orders count");
                });
    }

    record LazyUser(@Lazy Supplier<String> greeting) {}

    @Test
    void otherLazyDependenciesStillGetAProxy() {
        SHOP.withBean(Supplier.class, () -> () -> "hello")
                .withBean(LazyUser.class)
                .run(context -> {
                    assertThat(context.getBean(LazyUser.class).greeting()).matches(AopUtils::isAopProxy);
                });
    }
}
