package io.colql.sample.browser;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.guide.Page;
import io.colql.guide.RunningShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard page of docs/guide.md. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
class GuideBrowserTest {
    @RegisterExtension
    static final Browser browser = new Browser(false);

    @Test
    void showsSalesAsTextAndSaysWhenTheServerIsGone(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("dashboard.html"), Page.GUIDE.block("new EventSource"));
        try (RunningShop shop = RunningShop.onH2("spring.web.resources.static-locations=" + folder.toUri())) {
            browser.open(shop.url("/dashboard.html"));
            browser.awaitText("#state", "Connected");

            shop.write("update store set city = '<b>Bergen</b>' where id = 2");
            shop.write(Page.GUIDE.block("INSERT INTO sale"));

            Browser.eventually(
                    () -> assertThat(browser.texts("li")).containsExactly("Oslo: 49.80", "<b>Bergen</b>: 39.00"));
        }
        browser.awaitText("#state", "Reconnecting");
    }
}
