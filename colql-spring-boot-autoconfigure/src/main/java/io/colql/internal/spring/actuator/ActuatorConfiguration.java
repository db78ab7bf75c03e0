package io.colql.internal.spring.actuator;

import io.colql.internal.spring.config.ColqlProperties;
import io.colql.internal.spring.config.ColqlSettings;
import io.colql.internal.spring.tables.RebuildExecutor;
import io.colql.internal.spring.tables.TableRegistry;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** The endpoint, health and meters, each where its library is present. */
@Configuration(proxyBeanMethods = false)
public final class ActuatorConfiguration {
    private static final String HEALTH_INDICATOR = "colqlHealthIndicator";

    ActuatorConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class EndpointConfiguration {
        @Bean
        @ConditionalOnAvailableEndpoint
        ColqlEndpoint colqlEndpoint(
                TableRegistry tables, ColqlSettings settings, RebuildExecutor executor, ColqlProperties properties) {
            return new ColqlEndpoint(
                    tables,
                    settings.defaultPolicy(),
                    executor,
                    properties.endpoint().actions());
        }

        @Bean
        @ConditionalOnAvailableEndpoint(endpoint = ColqlEndpoint.class, exposure = EndpointExposure.WEB)
        ColqlEndpointWebExtension colqlEndpointWebExtension(ColqlEndpoint endpoint) {
            return new ColqlEndpointWebExtension(endpoint);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @Conditional(OnHealthEnabled.class)
    static class Boot3HealthConfiguration {
        @Bean(HEALTH_INDICATOR)
        @ConditionalOnMissingBean(name = HEALTH_INDICATOR)
        HealthIndicator colqlHealthIndicator(TableRegistry tables) {
            return () -> {
                HealthReport report = HealthReport.of(tables);
                return Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @Conditional(OnHealthEnabled.class)
    static class Boot4HealthConfiguration {
        @Bean(HEALTH_INDICATOR)
        @ConditionalOnMissingBean(name = HEALTH_INDICATOR)
        org.springframework.boot.health.contributor.HealthIndicator colqlHealthIndicator(TableRegistry tables) {
            return () -> {
                HealthReport report = HealthReport.of(tables);
                return org.springframework.boot.health.contributor.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
    static class MetricsConfiguration {
        @Bean
        ColqlMetrics colqlMetrics(TableRegistry tables) {
            return new ColqlMetrics(tables);
        }
    }
}
