package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.Tables;
import io.colql.internal.table.TableAccess;
import io.colql.internal.version.Moment;
import io.colql.internal.version.Publisher;
import java.util.Collection;
import java.util.List;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;

/** Drops each bean that is a materialized view with its context, after the beans that depend on it. */
public final class ViewBeans implements DestructionAwareBeanPostProcessor {
    static boolean isView(Object bean) {
        return bean instanceof ColTable<?> table && publisherOf(table).derivation() != null;
    }

    /** Returns those of some tables that a view comes from, directly or through other views. */
    static List<ManagedTable> sourcesOf(ColTable<?> view, Collection<ManagedTable> tables) {
        List<Publisher> sources = Moment.withSources(List.of(publisherOf(view)));
        return tables.stream()
                .filter(table -> sources.contains(publisherOf(table.table())))
                .toList();
    }

    private static Publisher publisherOf(ColTable<?> table) {
        return TableAccess.of(table).writer().publisher();
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return isView(bean);
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        if (isView(bean)) {
            Tables.drop((ColTable<?>) bean);
        }
    }
}
