package io.colql.internal.spring.config;

import java.util.Locale;
import java.util.Set;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Reads {@code colql.enabled}. Boot's property conditions know only the word "true", and would take "on" for off. */
public final class OnColqlEnabled extends SpringBootCondition {
    private static final Set<String> TRUE = Set.of("true", "on", "yes", "1");

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        String value = context.getEnvironment().getProperty("colql.enabled", "true");
        return new ConditionOutcome(TRUE.contains(value.strip().toLowerCase(Locale.ROOT)), "colql.enabled is " + value);
    }
}
