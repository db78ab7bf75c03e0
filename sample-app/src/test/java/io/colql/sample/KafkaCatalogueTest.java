package io.colql.sample;

import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.TestPropertySource;

/** The profile "kafka", against the broker that {@code .ci/kafka} starts. */
@EnabledIfSystemProperty(named = "colql.kafka.servers", matches = ".+")
@ActiveProfiles("kafka")
@TestPropertySource(properties = "spring.kafka.bootstrap-servers=${colql.kafka.servers}")
@DirtiesContext
class KafkaCatalogueTest extends CatalogueContract {
    @Autowired
    private KafkaTemplate<String, String> kafka;

    @Override
    String kind() {
        return "kafka";
    }

    @Override
    void insertElsewhere(UUID id, String name) {
        kafka.send("products", id.toString(), """
                {"name": "%s", "price": 1, "tags": [], "updatedAt": "2026-01-01T00:00:00Z"}""".formatted(name)).join();
    }

    @Override
    void deleteElsewhere(UUID id) {
        kafka.send("products", id.toString(), null).join();
    }

    @Test
    void aSecondInstanceSharesTheCatalogue() throws IOException {
        assertSharedWithAnInstanceStartedBy(
                "--spring.profiles.active=kafka", "--spring.kafka.bootstrap-servers=${colql.kafka.servers}");
    }
}
