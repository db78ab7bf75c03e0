package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.spring.Contexts.orders;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import io.colql.spring.shop.Order;
import io.colql.testing.ManualExecutor;
import jakarta.servlet.Filter;
import java.io.UnsupportedEncodingException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.jackson.JacksonEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.jmx.JmxEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.web.WebEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.health.HealthEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.security.servlet.EndpointRequest;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementContextAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.http.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.autoconfigure.http.codec.CodecsAutoConfiguration;
import org.springframework.boot.autoconfigure.jackson.JacksonAutoConfiguration;
import org.springframework.boot.autoconfigure.web.reactive.WebFluxAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.boot.test.context.runner.AbstractApplicationContextRunner;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;

/** The endpoint over MVC, WebFlux and JMX, and behind Spring Security. */
@ExtendWith(OutputCaptureExtension.class)
class EndpointExposureTest {
    private final ManualExecutor rebuilds = new ManualExecutor();
    private final WebApplicationContextRunner mvc = web(
            new WebApplicationContextRunner(),
            HttpMessageConvertersAutoConfiguration.class,
            DispatcherServletAutoConfiguration.class,
            WebMvcAutoConfiguration.class);

    private <R extends AbstractApplicationContextRunner<R, ?, ?>> R web(R runner, Class<?>... stack) {
        return runner.withInitializer(Contexts.packageOf(Order.class))
                .withConfiguration(Contexts.COLQL)
                .withConfiguration(AutoConfigurations.of(stack))
                .withConfiguration(AutoConfigurations.of(
                        JacksonAutoConfiguration.class,
                        JacksonEndpointAutoConfiguration.class,
                        EndpointAutoConfiguration.class,
                        WebEndpointAutoConfiguration.class,
                        HealthEndpointAutoConfiguration.class,
                        ManagementContextAutoConfiguration.class))
                .withBean("colqlTaskExecutor", ManualExecutor.class, () -> rebuilds)
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=colql,health", "colql.indexing.mode=background");
    }

    private static MvcTestResult post(MockMvcTester http, String table, String action) {
        return http.post()
                .uri("/actuator/colql/" + table)
                .contentType(MediaType.APPLICATION_JSON)
                .content("{\"action\":\"" + action + "\"}")
                .exchange();
    }

    @Test
    void readsOverMvcIgnoreTheApplicationsJsonNamingAndWritesAreOff() {
        mvc.withPropertyValues(
                        "spring.jackson.property-naming-strategy=SNAKE_CASE",
                        "management.endpoints.access.default=UNRESTRICTED")
                .run(context -> {
                    MockMvcTester http = MockMvcTester.from(context);
                    orders(context).insertMany(Order.generate(10));
                    assertThat(http.get().uri("/actuator/colql")).bodyJson().isLenientlyEqualTo("""
                            {"tables": {"orders": {"rowCount": 10, "ready": true, "indexes": [
                                           {"name": "unique:id", "state": "FRESH"},
                                           {"name": "sorted:amount", "kind": "SORTED", "state": "DIRTY"}]}},
                             "scheduler": {"policy": {"mode": "BACKGROUND", "backgroundThresholdRows": 100000}},
                             "executor": {"type": "io.colql.testing.ManualExecutor"}}""");
                    assertThat(http.get().uri("/actuator/colql/customers"))
                            .bodyJson()
                            .isLenientlyEqualTo("""
                            {"name": "customers", "slowQueries": [], "advice": [],
                             "columns": [{"name": "id", "type": "int32"}, {"name": "fullName", "type": "string?"}]}""");
                    assertThat(http.get().uri("/actuator/colql/none")).hasStatus(404);

                    assertThat(post(http, "orders", "rebuild"))
                            .hasStatus(403)
                            .bodyText()
                            .contains("colql.endpoint.actions");
                    assertThat(rebuilds.pending()).isZero();
                });
    }

    @Test
    void aPropertyTurnsWritesOn() {
        mvc.withPropertyValues(
                        "colql.endpoint.actions=rebuild,refresh",
                        "colql.tables.flights.source.location=classpath:flights.csv")
                .withBean("colqlLoadExecutor", ManualExecutor.class, () -> rebuilds)
                .run(context -> {
                    MockMvcTester http = MockMvcTester.from(context);
                    orders(context).insertMany(Order.generate(10));
                    assertThat(post(http, "orders", "rebuild"))
                            .hasStatus(202)
                            .bodyJson()
                            .isLenientlyEqualTo("{\"decisions\": {\"sorted:amount\": \"SCHEDULED\"}}");
                    assertThat(post(http, "flights", "refresh")).hasStatus(202);
                    rebuilds.runAll();
                    assertThat(Contexts.describe(context, "flights").source().loadCount())
                            .isEqualTo(2);

                    assertThat(post(http, "orders", "refresh")).hasStatus(400);
                    assertThat(post(http, "orders", "drop")).hasStatus(400);
                    assertThat(post(http, "none", "rebuild")).hasStatus(404);
                });
    }

    @Test
    void readOnlyAccessOutranksThatProperty() {
        mvc.withPropertyValues("colql.endpoint.actions=rebuild", "management.endpoint.colql.access=READ_ONLY")
                .run(context -> assertThat(post(MockMvcTester.from(context), "orders", "rebuild"))
                        .hasStatus(405));
    }

    @Test
    void worksOverWebFlux() {
        web(new ReactiveWebApplicationContextRunner(), CodecsAutoConfiguration.class, WebFluxAutoConfiguration.class)
                .withPropertyValues("colql.endpoint.actions=rebuild")
                .run(context -> {
                    WebTestClient http = WebTestClient.bindToApplicationContext(context)
                            .configureClient()
                            .baseUrl("/actuator/colql")
                            .responseTimeout(Duration.ofMinutes(1))
                            .build();
                    orders(context).insertMany(Order.generate(10));
                    http.get()
                            .exchange()
                            .expectBody()
                            .jsonPath("$.tables.orders.rowCount")
                            .isEqualTo(10);
                    http.get()
                            .uri("/orders")
                            .exchange()
                            .expectBody()
                            .jsonPath("$.columns[0].name")
                            .isEqualTo("id");
                    http.get().uri("/none").exchange().expectStatus().isNotFound();
                    http.post()
                            .uri("/orders")
                            .bodyValue(Map.of("action", "rebuild"))
                            .exchange()
                            .expectStatus()
                            .isAccepted();
                    assertThat(rebuilds.pending()).isPositive();
                });
    }

    @Test
    void worksOverJmx() {
        MBeanServer server = MBeanServerFactory.newMBeanServer();
        Contexts.SHOP
                .withBean(MBeanServer.class, () -> server)
                .withConfiguration(
                        AutoConfigurations.of(EndpointAutoConfiguration.class, JmxEndpointAutoConfiguration.class))
                .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=colql")
                .run(context -> {
                    Contexts.dirtyAndQuery(context);
                    ObjectName name = new ObjectName("org.springframework.boot:type=Endpoint,name=Colql");
                    assertThat(server.invoke(name, "tables", new Object[0], new String[0]))
                            .asInstanceOf(MAP)
                            .containsOnlyKeys("time", "tables", "scheduler", "executor");
                    assertThat(server.invoke(name, "table", new Object[] {"orders"}, new String[0]))
                            .asInstanceOf(MAP)
                            .containsEntry("rowCount", 20_000L);
                    assertThatThrownBy(() ->
                                    server.invoke(name, "request", new Object[] {"orders", "rebuild"}, new String[0]))
                            .hasStackTraceContaining("colql.endpoint.actions");
                });
    }

    @EnableWebSecurity
    static class OperatorsOnly {
        @Bean
        SecurityFilterChain rules(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.requestMatchers(EndpointRequest.to("colql"))
                            .hasRole("OPS")
                            .anyRequest()
                            .permitAll())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(Stream.of("OPS", "GUEST")
                    .map(role -> User.withUsername(role)
                            .password("{noop}word")
                            .roles(role)
                            .build())
                    .toList());
        }
    }

    private static MvcTestResult getAs(MockMvcTester http, String user, String path) {
        return http.get()
                .uri(path)
                .header(HttpHeaders.AUTHORIZATION, "Basic " + HttpHeaders.encodeBasicAuth(user, "word", null))
                .exchange();
    }

    @Test
    void obeysTheApplicationsSecurityRulesAndLeaksNothing(CapturedOutput log) {
        DataSource database = new DriverManagerDataSource("jdbc:h2:mem:SECRET_url", "SECRET_user", "SECRET_password");
        String background = ".source.startup=background";
        mvc.withUserConfiguration(OperatorsOnly.class)
                .withBean(DataSource.class, () -> database)
                .withBean("colqlLoadExecutor", ManualExecutor.class, ManualExecutor::new)
                .withPropertyValues(
                        "management.endpoint.health.show-details=always",
                        "colql.diagnostics.slow-query-threshold=0",
                        "colql.tables.customers.source.query=select * from missing where x = 'SECRET_parameter'",
                        "colql.tables.customers" + background,
                        "colql.tables.tags.columns.tag=dictionary(SECRET_member)",
                        "colql.tables.tags.source.query=select 'SECRET_cell' as tag",
                        "colql.tables.tags" + background)
                .run(context -> {
                    context.getBean("colqlLoadExecutor", ManualExecutor.class).runAll();
                    orders(context).insert(new Order(1, 1, 1, "SECRET_row", true));
                    assertThat(orders(context)
                                    .where(col("note").in(List.of("SECRET_row", "SECRET_operand")))
                                    .count())
                            .isEqualTo(1);
                    MockMvcTester http = MockMvcTester.from(
                            context,
                            builder -> builder.addFilters(context.getBean("springSecurityFilterChain", Filter.class))
                                    .build());

                    StringBuilder shown = new StringBuilder(
                            text(http.get().uri("/actuator/health").exchange()));
                    for (String path : new String[] {"", "/orders", "/customers", "/tags"}) {
                        assertThat(http.get().uri("/actuator/colql" + path)).hasStatus(401);
                        assertThat(getAs(http, "GUEST", "/actuator/colql" + path))
                                .hasStatus(403);
                        shown.append(text(getAs(http, "OPS", "/actuator/colql" + path)));
                    }
                    assertThat(shown)
                            .contains(
                                    "SQL state 42S0",
                                    "UNKNOWN_VALUE in table 'tags' at column 'tag' (row 1: a value is not among",
                                    "note in")
                            .doesNotContain("SECRET");
                    assertThat(log).contains("could not be loaded").doesNotContain("SECRET");
                });
    }

    private static String text(MvcTestResult result) throws UnsupportedEncodingException {
        return result.getResponse().getContentAsString();
    }
}
