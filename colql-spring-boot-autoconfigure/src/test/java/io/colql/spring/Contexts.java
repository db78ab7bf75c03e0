package io.colql.spring;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.internal.spring.actuator.ColqlEndpoint;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import io.colql.spring.shop.Customer;
import io.colql.spring.shop.Order;
import io.colql.testing.ManualExecutor;
import java.util.List;
import java.util.Objects;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.support.SpringFactoriesLoader;

/** The contexts that the tests vary, and short ways into them. */
final class Contexts {
    static final AutoConfigurations COLQL = AutoConfigurations.of(ColqlAutoConfiguration.class);

    /** An application without records. */
    static final ApplicationContextRunner BARE = new ApplicationContextRunner()
            .withConfiguration(COLQL)
            .withPropertyValues("management.endpoints.web.exposure.include=colql");

    /** An application with the tables {@code orders} and {@code customers}. */
    static final ApplicationContextRunner SHOP = BARE.withInitializer(packageOf(Order.class));

    private Contexts() {}

    static ApplicationContextInitializer<ConfigurableApplicationContext> packageOf(Class<?> type) {
        return context -> AutoConfigurationPackages.register((BeanDefinitionRegistry) context, type.getPackageName());
    }

    static ApplicationContextRunner rebuildingOn(ManualExecutor executor) {
        return SHOP.withBean("colqlTaskExecutor", ManualExecutor.class, () -> executor)
                .withPropertyValues("colql.indexing.background-threshold-rows=100");
    }

    static <T> ColTable<T> table(ApplicationContext context, Class<T> rowType) {
        return context.<ColTable<T>>getBeanProvider(ResolvableType.forClassWithGenerics(ColTable.class, rowType))
                .getObject();
    }

    static ColTable<Order> orders(ApplicationContext context) {
        return table(context, Order.class);
    }

    static ColTable<Customer> customers(ApplicationContext context) {
        return table(context, Customer.class);
    }

    static List<String> customerNames(ApplicationContext context) {
        return customers(context).query().stream().map(Customer::fullName).toList();
    }

    static ColTables tables(ApplicationContext context) {
        return context.getBean(ColTables.class);
    }

    /** Fills the orders, and runs a query that wants their now dirty sorted index. */
    static void dirtyAndQuery(ApplicationContext context) {
        orders(context).insertMany(Order.generate(20_000));
        assertThat(orders(context).where(col(Order::amount).lt(10)).list()).hasSize(10);
    }

    static Descriptors.Table describe(ApplicationContext context, String table) {
        return context.getBean(ColqlEndpoint.class).table(table);
    }

    static Health health(ApplicationContext context) {
        return context.getBean("colqlHealthIndicator", HealthIndicator.class).health();
    }

    /** Returns what Boot would print for the context's failure. */
    static String failureReport(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        FailureAnalysis analysis =
                SpringFactoriesLoader.forDefaultResourceLocation()
                        .load(FailureAnalyzer.class, (type, name, needsArguments) -> {})
                        .stream()
                        .map(analyzer -> analyzer.analyze(context.getStartupFailure()))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("no analyzer explains it", context.getStartupFailure()));
        return analysis.getDescription() + "\n" + analysis.getAction();
    }
}
