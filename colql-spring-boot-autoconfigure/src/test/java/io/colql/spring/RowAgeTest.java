package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.describe;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.spring.actuator.Descriptors;
import io.colql.testing.ManualExecutor;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class RowAgeTest {
    @Test
    void loadedRowsKeepTheirAgeThroughRestartsThatLoadNothing(@TempDir Path folder) {
        ApplicationContextRunner runner = BARE.withBean("colqlLoadExecutor", ManualExecutor.class, ManualExecutor::new)
                .withPropertyValues(
                        "colql.tables.flights.source.location=classpath:flights.csv",
                        "colql.snapshot.directory=" + folder);
        AtomicReference<Instant> loaded = new AtomicReference<>();
        runner.run(
                context -> loaded.set(Instant.parse(describe(context, "flights").rowsTime())));

        for (int restart = 0; restart < 2; restart++) {
            runner.run(context -> {
                Descriptors.Table flights = describe(context, "flights");
                assertThat(flights.snapshot().restored()).isTrue();
                assertThat(Instant.parse(flights.rowsTime()))
                        .isEqualTo(loaded.get().truncatedTo(ChronoUnit.MILLIS));
                // The load waits for a thread.
                assertThat(flights.source().loadingMillis()).isNotNull();
            });
        }
    }
}
