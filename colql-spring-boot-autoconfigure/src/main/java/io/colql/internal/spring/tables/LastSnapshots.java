package io.colql.internal.spring.tables;

import io.colql.internal.spring.loading.Upkeep;
import java.util.List;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Writes the snapshots at shutdown. As a post-processor it is made before the application's beans, and so is destroyed
 * after them all: also those that write to a table without depending on it, as an executor that drains its tasks does.
 */
public final class LastSnapshots implements BeanFactoryPostProcessor, DisposableBean {
    private volatile List<Upkeep> tables = List.of();

    /** Sets the tables to write, as a list that may grow. */
    void cover(List<Upkeep> upkeeps) {
        tables = upkeeps;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}

    @Override
    public void destroy() {
        tables.forEach(Upkeep::finish);
    }
}
