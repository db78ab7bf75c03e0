package io.colql.sample.orders;

import jakarta.validation.constraints.PositiveOrZero;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.validation.annotation.Validated;

/**
 * The service's own settings.
 *
 * @param orders how many orders to generate at start-up
 */
@Validated
@ConfigurationProperties("sample")
record SampleProperties(@PositiveOrZero int orders) {}
