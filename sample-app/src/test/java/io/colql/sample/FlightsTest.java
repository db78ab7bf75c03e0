package io.colql.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Every flight that left New York in 2013. The expected answers are SQLite's. */
@EnabledIfSystemProperty(named = "colql.testdata", matches = ".*\\S.*")
class FlightsTest {
    @Test
    void threeArgumentsLoadAndIndexARealFile() {
        Path file = Path.of(System.getProperty("colql.testdata"), "data", "flights.csv.gz");
        try (ConfigurableApplicationContext app = SpringApplication.run(
                SampleApplication.class,
                "--server.port=0",
                "--sample.orders=0",
                "--colql.tables.flights.source.location=file:" + file,
                "--colql.tables.flights.source.null-values=NA",
                "--colql.tables.flights.sorted-indexes=dep_delay")) {
            Api api = new Api(app.getEnvironment().getRequiredProperty("local.server.port", int.class));

            assertThat(total(api)).isEqualTo(336_776);
            assertThat(total(api, "origin:eq:JFK", "dep_delay:gte:120")).isEqualTo(3103);
            assertThat(total(api, "dep_delay:isNull")).isEqualTo(8255);
            assertThat(total(api, "tailnum:notIn:N14228,N24211")).isEqualTo(334_023);
            assertThat(total(api, "time_hour:between:2013-07-04T00:00:00Z,2013-07-04T23:59:59Z"))
                    .isEqualTo(776);

            JsonNode latest = api.get("/tables/flights/rows?where=dep_delay:gt:1000&sort=-dep_delay&limit=3");
            assertThat(latest.findValuesAsText("flight")).containsExactly("51", "3535", "3695");
            assertThat(latest.at("/plan/scanType").asText()).isEqualTo("INDEX");
        }
    }

    private static int total(Api api, String... clauses) {
        return api.get(Api.rowsPath("flights", clauses)).get("total").asInt();
    }
}
