package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.IndexListener;
import io.colql.QueryListener;
import io.colql.internal.spring.config.BeanCycles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Gives each new table the application's listener beans. A table takes its listeners before it exists, so one that
 * needs a table gets a stand-in, which passes events on from the moment that the bean is made.
 */
public final class ListenerBeans implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final Set<String> late = ConcurrentHashMap.newKeySet();

    public ListenerBeans(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    void addTo(ColTable.Builder<?> builder) {
        add(QueryListener.class, builder::onQuery, bean -> info -> bean.ifMade(made -> made.onQuery(info)));
        add(IndexListener.class, builder::onIndexEvent, bean -> event -> bean.ifMade(made -> made.onIndexEvent(event)));
    }

    private <L> void add(Class<L> type, Consumer<L> table, Function<LateBean<L>, L> standIn) {
        List<String> singletons = List.of(beans.getBeanNamesForType(type, false, true));
        // Spring can leave beans out of its ordered stream by their class only.
        Set<Class<?>> lateClasses = new HashSet<>();
        for (String name : singletons) {
            if (isLate(name)) {
                lateClasses.add(beans.getType(name));
            }
        }
        beans.getBeanProvider(type)
                .orderedStream(beanClass -> !lateClasses.contains(beanClass))
                .forEach(table);
        singletons.stream()
                .filter(name -> lateClasses.contains(beans.getType(name)))
                .forEach(name -> table.accept(standIn.apply(new LateBean<>(name, type))));
    }

    private boolean isLate(String name) {
        if (!late.contains(name) && !BeanCycles.tryToCreate(beans, name)) {
            late.add(name);
        }
        return late.contains(name) && !beans.containsSingleton(name);
    }

    /** Nothing else would ask for a lazy listener again. */
    @Override
    public void afterSingletonsInstantiated() {
        for (Class<?> type : List.of(QueryListener.class, IndexListener.class)) {
            List.of(beans.getBeanNamesForType(type, false, true)).forEach(beans::getBean);
        }
    }

    private final class LateBean<L> {
        private final String name;
        private final Class<L> type;
        private volatile @Nullable L bean;

        LateBean(String name, Class<L> type) {
            this.name = name;
            this.type = type;
        }

        void ifMade(Consumer<L> action) {
            if (bean == null && beans.containsSingleton(name)) {
                bean = beans.getBean(name, type);
            }
            L made = bean;
            if (made != null) {
                action.accept(made);
            }
        }
    }
}
