package io.colql.internal.spring.actuator;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** What {@code ConditionalOnEnabledHealthIndicator} checks; Boot 4 moved that annotation. */
final class OnHealthEnabled extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        Binder binder = Binder.get(context.getEnvironment());
        boolean enabled = binder.bind("management.health.colql.enabled", Boolean.class)
                .orElseGet(() -> binder.bind("management.health.defaults.enabled", Boolean.class)
                        .orElse(true));
        return new ConditionOutcome(enabled, "the health indicator colql is " + (enabled ? "enabled" : "disabled"));
    }
}
