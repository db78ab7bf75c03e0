package io.colql.sample;

import io.colql.testing.ManualExecutor;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;

/** Replaces the starter's executor, so that a rebuild moves only when a test moves it. */
@TestConfiguration(proxyBeanMethods = false)
public class ManualRebuilds {
    @Bean
    ManualExecutor colqlTaskExecutor() {
        return new ManualExecutor();
    }
}
