package io.colql.guide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The guide with its tables following PostgreSQL, and the checks that take seconds. {@code .ci/feeds} runs it. */
@EnabledIfSystemProperty(named = "colql.postgres.url", matches = ".+")
class PostgresGuideTest extends GuideTest {
    @Override
    RunningShop start() {
        return RunningShop.onPostgres();
    }

    @Test
    @Order(4)
    void theTablesFollowTheDatabase() {
        assertThatExceptionOfType(ColqlException.class)
                .isThrownBy(shop.context().getBean("sales", ColTable.class)::clear)
                .extracting(ColqlException::code)
                .isEqualTo(ErrorCode.FOLLOWED_TABLE);
    }

    @Test
    @Order(5)
    void streamsAreLimitedAndIdleOnesEndWithTheirBrowsers() throws Exception {
        List<Events> open = new ArrayList<>();
        try {
            while (open.size() < 200) {
                Events events = new Events(shop.port());
                open.add(events);
                assertThat(events.status()).isEqualTo("200");
            }
            try (Events oneMore = new Events(shop.port())) {
                assertThat(oneMore.status()).isEqualTo("503");
            }
        } finally {
            for (Events events : open) {
                events.close();
            }
        }

        await().atMost(Duration.ofSeconds(30)).until(() -> watches().isEmpty());
    }
}
