package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.feed.Feed;
import io.colql.internal.spring.config.BeanCycles;
import io.colql.internal.spring.config.ColqlSettings;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.config.TableSettings;
import io.colql.internal.spring.loading.SourceResolver;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Makes the beans of the tables that may follow PostgreSQL ahead of their turn, so that those can start together. */
public final class FollowedBeans {
    private final ConfigurableListableBeanFactory beans;
    private final ColqlSettings settings;
    private final Set<String> tried = ConcurrentHashMap.newKeySet();

    public FollowedBeans(ConfigurableListableBeanFactory beans, ColqlSettings settings) {
        this.beans = beans;
        this.settings = settings;
    }

    /** Leaves a bean that needs one that is still being made to the container, which makes it later. */
    public void makeAll() {
        // If the database's set-up needs the table at hand, the others still come after that set-up.
        if (!beans.containsSingleton(SourceResolver.DatabaseReady.BEAN_NAME)) {
            return;
        }
        for (String name : beans.getBeanNamesForType(ColTable.class, false, false)) {
            if (tried.add(name)
                    && !beans.containsSingleton(name)
                    && !beans.isCurrentlyInCreation(name)
                    && mayFollow(name)) {
                BeanCycles.tryToCreate(beans, name);
            }
        }
    }

    /** Goes by the names that a bean's table is likely to have, since only making it can tell. */
    private boolean mayFollow(String beanName) {
        Class<? extends Record> type = RecordTables.ofBean(beans, beanName);
        return mayFollow(settings.forTable(beanName.replaceFirst(TableBeanRegistrar.SUFFIX + "$", "")))
                || (type != null && mayFollow(settings.forTable(RecordTables.nameOf(type), type)));
    }

    private boolean mayFollow(TableSettings table) {
        SourceProperties source = table.source();
        String bean = source == null ? null : source.bean();
        return table.postgresTable() != null
                || (bean != null && beans.containsBean(bean) && beans.isTypeMatch(bean, Feed.class));
    }
}
