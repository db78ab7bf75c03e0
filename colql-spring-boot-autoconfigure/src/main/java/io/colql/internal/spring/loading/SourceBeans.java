package io.colql.internal.spring.loading;

import io.colql.internal.spring.config.TableSettings;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;

/** Finds the beans that one table's source needs. */
record SourceBeans(BeanFactory beans, TableSettings table) {
    /** Returns the bean that a key names or, if that is not set, the application's one of this type. */
    <B> B get(String key, @Nullable String name, Class<B> type) {
        try {
            return name == null ? beans.getBean(type) : beans.getBean(name, type);
        } catch (NoSuchBeanDefinitionException | BeanNotOfRequiredTypeException e) {
            boolean noneAtAll = name == null && !(e instanceof NoUniqueBeanDefinitionException);
            throw table.mistake(
                    "needs a " + type.getSimpleName() + " for its source: " + e.getMessage() + ".",
                    (noneAtAll ? "Add the Spring Boot starter that makes one, or define a " : "Define a ")
                            + type.getName() + " bean, and give its name in %s.",
                    key,
                    e);
        }
    }
}
