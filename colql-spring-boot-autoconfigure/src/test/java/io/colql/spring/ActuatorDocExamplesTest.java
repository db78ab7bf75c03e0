package io.colql.spring;

import static io.colql.spring.Manual.block;
import static io.colql.spring.Manual.curl;
import static io.colql.spring.Manual.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.spring.shop.Order;
import io.colql.testing.ManualExecutor;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.actuate.autoconfigure.security.servlet.EndpointRequest;
import org.springframework.boot.actuate.autoconfigure.security.servlet.ManagementWebSecurityAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.util.matcher.AndRequestMatcher;
import org.springframework.security.web.util.matcher.RequestHeaderRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** Runs the recipes of docs/actuator.md and docs/console.md on a real server. */
@Timeout(120)
class ActuatorDocExamplesTest {
    private static final String[] USER = {"--spring.security.user.name=user", "--spring.security.user.password=password"
    };

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @AutoConfigurationPackage(basePackageClasses = Order.class)
    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static class Application {
        @Bean
        ManualExecutor colqlLoadExecutor() {
            return new ManualExecutor();
        }
    }

    static class Security {
        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            RequestMatcher jsonToColql = new AndRequestMatcher(
                    EndpointRequest.to("colql"), new RequestHeaderRequestMatcher("Content-Type", "application/json"));
            return http.authorizeHttpRequests(requests -> requests.requestMatchers(EndpointRequest.to("health"))
                            .permitAll()
                            .anyRequest()
                            .authenticated())
                    .formLogin(Customizer.withDefaults())
                    .httpBasic(Customizer.withDefaults())
                    .csrf(csrf -> csrf.ignoringRequestMatchers(jsonToColql))
                    .build();
        }
    }

    private static SpringApplicationBuilder application(String exposurePage) throws IOException {
        return new SpringApplicationBuilder(Application.class)
                .initializers(settings(block(exposurePage, "exposure.include")))
                .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate")
                .properties("spring.main.banner-mode=off", "colql.endpoint.actions=rebuild,refresh");
    }

    @Test
    void withoutSpringSecurity() throws Exception {
        try (ConfigurableApplicationContext app = application("console.md")
                .initializers(settings(block("actuator.md", "readiness")))
                .run(
                        "--spring.autoconfigure.exclude=" + SecurityAutoConfiguration.class.getName() + ","
                                + ManagementWebSecurityAutoConfiguration.class.getName(),
                        "--colql.tables.flights.source.location=classpath:flights.csv",
                        "--colql.tables.flights.source.startup=background")) {
            assertThat(status(to(app, "health/readiness"))).isEqualTo(503);
            assertThat(status(to(app, "health/liveness"))).isEqualTo(200);
            app.getBean(ManualExecutor.class).runAll();
            assertThat(status(to(app, "health/readiness"))).isEqualTo(200);

            assertThat(status(to(app, "colql"))).isEqualTo(200);
            assertThat(status(to(app, "colqlui"))).isEqualTo(200);
            assertThat(status(post(app, "# With"))).isEqualTo(202);
        }
    }

    @Test
    void springSecuritysDefaultsRefuseThePostEvenWithThePassword() throws Exception {
        try (ConfigurableApplicationContext app = application("actuator.md").run(USER)) {
            assertThat(status(post(app, "curl -u").GET())).isEqualTo(200);
            assertThat(status(post(app, "curl -u"))).isEqualTo(401);
        }
    }

    @Test
    void theManualsRulesLetItThroughButNoForgedForm() throws Exception {
        try (ConfigurableApplicationContext app =
                application("actuator.md").sources(Security.class).run(USER)) {
            assertThat(status(post(app, "curl -u"))).isEqualTo(202);
            assertThat(status(post(app, "# With"))).isEqualTo(401);
            assertThat(status(post(app, "curl -u")
                            .uri(uri(app, "colql/orders?action=rebuild"))
                            .setHeader("Content-Type", "application/x-www-form-urlencoded")
                            .POST(HttpRequest.BodyPublishers.noBody())))
                    .isEqualTo(401);
            assertThat(status(to(app, "health"))).isEqualTo(200);
            assertThat(status(to(app, "metrics"))).isEqualTo(401);
        }
    }

    private static HttpRequest.Builder post(ConfigurableApplicationContext app, String recipe) throws IOException {
        return HttpRequest.newBuilder(curl(block("actuator.md", recipe), port(app)), (name, value) -> true);
    }

    private static HttpRequest.Builder to(ConfigurableApplicationContext app, String path) {
        return HttpRequest.newBuilder(uri(app, path));
    }

    private static URI uri(ConfigurableApplicationContext app, String path) {
        return URI.create("http://127.0.0.1:" + port(app) + "/actuator/" + path);
    }

    private static int port(ConfigurableApplicationContext app) {
        return app.getEnvironment().getRequiredProperty("local.server.port", int.class);
    }

    /** Accepts anything, as curl does. */
    private int status(HttpRequest.Builder request) throws Exception {
        return client.send(request.header("Accept", "*/*").build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }
}
