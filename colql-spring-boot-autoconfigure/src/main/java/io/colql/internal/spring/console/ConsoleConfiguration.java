package io.colql.internal.spring.console;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Adds the console to a web application that exposes the endpoint {@code colqlui}. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ImportRuntimeHints(ConsoleConfiguration.Hints.class)
public final class ConsoleConfiguration {
    @Bean
    @ConditionalOnAvailableEndpoint
    ConsoleEndpoint colqlConsoleEndpoint(ObjectProvider<PathMappedEndpoints> paths) {
        return new ConsoleEndpoint(paths);
    }

    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            ConsolePage.resources().forEach(hints.resources()::registerResource);
        }
    }
}
