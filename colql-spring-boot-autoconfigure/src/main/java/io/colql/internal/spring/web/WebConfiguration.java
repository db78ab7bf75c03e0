package io.colql.internal.spring.web;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What a web application gets. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.http.ProblemDetail")
public final class WebConfiguration {
    WebConfiguration() {}

    @Bean
    BadRequestAdvice colqlBadRequestAdvice() {
        return new BadRequestAdvice();
    }
}
