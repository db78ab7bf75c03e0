package io.colql.sample.browser;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.sample.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;

/** The console behind Spring Security's defaults, which send a browser to a form and challenge a script for a password. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = {
            "sample.orders=1234",
            "spring.autoconfigure.exclude=",
            "spring.security.user.name=operator",
            "spring.security.user.password=word",
            "server.servlet.session.cookie.http-only=false"
        })
@DirtiesContext
class ConsoleSecurityBrowserTest {
    @RegisterExtension
    static final Browser browser = new Browser(false);

    @Test
    void asksToSignInAgainWhenTheSessionEnds(@LocalServerPort int port) {
        browser.open(new Api(port).url("/actuator/colqlui"));
        signIn();

        browser.run("document.cookie = 'JSESSIONID=; path=/; max-age=0'");
        browser.awaitText("#banner", "Access was refused", "Reload the page", "These figures are from");

        browser.run("location.reload()");
        signIn();
        assertThat(browser.find("#banner").isDisplayed()).isFalse();
    }

    private static void signIn() {
        browser.awaitText("h2", "Please sign in");
        browser.find("#username").sendKeys("operator");
        browser.find("#password").sendKeys("word", Keys.ENTER);
        browser.awaitText("body", "Live", "1,234", "Memory by column");
    }
}
