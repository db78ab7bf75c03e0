package io.colql.sample;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.PositiveOrZero;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.validation.annotation.Validated;

/**
 * The service's own settings.
 *
 * @param orders how many orders to generate at start-up
 * @param products how many products to put into an empty catalogue. The limit keeps their times in the past
 */
@Validated
@ConfigurationProperties("sample")
public record SampleProperties(
        @PositiveOrZero int orders,
        @PositiveOrZero @Max(1_000_000) int products) {}
