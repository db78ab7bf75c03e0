package io.colql.sample.catalogue;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.PositiveOrZero;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.validation.annotation.Validated;

/**
 * The catalogue's settings.
 *
 * @param products how many products to put into an empty catalogue. The limit keeps their times in the past
 */
@Validated
@ConfigurationProperties("sample")
record CatalogueProperties(@PositiveOrZero @Max(1_000_000) int products) {}
