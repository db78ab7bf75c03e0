package io.colql.spring.autoconfigure;

import io.colql.internal.spring.TablesConfiguration;
import io.colql.internal.spring.actuator.ActuatorConfiguration;
import io.colql.internal.spring.config.OnColqlEnabled;
import io.colql.internal.spring.console.ConsoleConfiguration;
import io.colql.internal.spring.web.WebConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;

/**
 * Sets up the table beans and their executors and, where their libraries are present, the endpoints, health and meters.
 * Only its name is API: for {@code @AutoConfiguration(after = ...)}, exclusions and context runners.
 */
@AutoConfiguration
@Conditional(OnColqlEnabled.class)
@Import({TablesConfiguration.class, ActuatorConfiguration.class, ConsoleConfiguration.class, WebConfiguration.class})
public final class ColqlAutoConfiguration {
    ColqlAutoConfiguration() {}
}
