package io.colql.internal.spring.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.web.WebEndpointAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

/** The page's behaviour is tested in a browser, in sample-app. */
class ConsoleConfigurationTest {
    private static final AutoConfigurations CONSOLE = AutoConfigurations.of(ColqlAutoConfiguration.class);
    private static final AutoConfigurations ACTUATOR =
            AutoConfigurations.of(EndpointAutoConfiguration.class, WebEndpointAutoConfiguration.class);
    private static final String EXPOSED = "management.endpoints.web.exposure.include=colql,colqlui";

    private final WebApplicationContextRunner web = new WebApplicationContextRunner().withConfiguration(CONSOLE);

    @Test
    void isOffUntilExposed() {
        web.run(context -> assertThat(context).doesNotHaveBean(ConsoleEndpoint.class));
        web.withPropertyValues(EXPOSED).run(context -> assertThat(context).hasSingleBean(ConsoleEndpoint.class));
    }

    @ParameterizedTest
    @ValueSource(strings = {"colql.enabled=false", "management.endpoint.colqlui.access=NONE"})
    void canBeTurnedOff(String property) {
        web.withPropertyValues(EXPOSED, property)
                .run(context -> assertThat(context).doesNotHaveBean(ConsoleEndpoint.class));
    }

    @Test
    void needsAWebApplicationAndTheActuator() {
        new ApplicationContextRunner()
                .withConfiguration(CONSOLE)
                .withPropertyValues(EXPOSED)
                .run(context -> assertThat(context).doesNotHaveBean(ConsoleEndpoint.class));
        web.withPropertyValues(EXPOSED)
                .withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate"))
                .run(context -> assertThat(context).doesNotHaveBean(ConsoleEndpoint.class));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            colqlui   | colql     | ./colql
            /ui/colql | /data/all | ./../data/all
            colqlui   | a"b       | ./a&quot;b
            """)
    void linksToTheDataWhereverBothAreMapped(String page, String data, String link) {
        web.withConfiguration(ACTUATOR)
                .withPropertyValues(
                        EXPOSED,
                        "management.endpoints.web.path-mapping.colqlui=" + page,
                        "management.endpoints.web.path-mapping.colql=" + data)
                .run(context -> assertThat(
                                context.getBean(ConsoleEndpoint.class).page())
                        .contains("data-endpoint=\"" + link + "\""));
    }

    @Test
    void needsNothingFromElsewhere() {
        assertThat(ConsolePage.render("./colql"))
                .contains("default-src 'none'")
                .doesNotContainPattern("https?:|\\bsrc=|@import|url\\(|innerHTML|@\\w+@");
    }

    @Test
    void itsResourcesReachANativeImage() {
        RuntimeHints hints = new RuntimeHints();
        new ConsoleConfiguration.Hints().registerHints(hints, null);

        assertThat(hints)
                .matches(RuntimeHintsPredicates.resource().forResource("io/colql/internal/spring/console/poller.js"));
    }
}
