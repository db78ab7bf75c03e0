package io.colql.internal.spring.config;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a {@link TableSetupException}. It goes first, since Boot's analyzers would match its causes. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class TableSetupFailureAnalyzer extends AbstractFailureAnalyzer<TableSetupException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, TableSetupException cause) {
        return new FailureAnalysis(cause.problem(), cause.action(), cause);
    }
}
