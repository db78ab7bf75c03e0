package io.colql.internal.spring.tables;

import io.colql.ColTable;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.AutowireCandidateResolver;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver;

/**
 * Injects the table itself where {@code @Lazy} asks for a proxy, which Spring cannot make of a final class. All else
 * goes to the context's own resolver, whose class this extends because libraries test for it.
 */
public final class EagerTableInjection extends ContextAnnotationAutowireCandidateResolver {
    private final AutowireCandidateResolver original;

    private EagerTableInjection(AutowireCandidateResolver original) {
        this.original = original;
    }

    public static void install(ConfigurableListableBeanFactory beans) {
        if (beans instanceof DefaultListableBeanFactory factory) {
            factory.setAutowireCandidateResolver(new EagerTableInjection(factory.getAutowireCandidateResolver()));
        }
    }

    @Override
    public @Nullable Object getLazyResolutionProxyIfNecessary(DependencyDescriptor point, @Nullable String beanName) {
        return wantsTable(point) ? null : original.getLazyResolutionProxyIfNecessary(point, beanName);
    }

    @Override
    public @Nullable Class<?> getLazyResolutionProxyClass(DependencyDescriptor point, @Nullable String beanName) {
        return wantsTable(point) ? null : original.getLazyResolutionProxyClass(point, beanName);
    }

    /** Includes the types that a table extends, which are sealed. */
    private static boolean wantsTable(DependencyDescriptor point) {
        Class<?> type = point.getDependencyType();
        return type.isAssignableFrom(ColTable.class) && type.getPackageName().equals(ColTable.class.getPackageName());
    }

    @Override
    public boolean isAutowireCandidate(BeanDefinitionHolder candidate, DependencyDescriptor point) {
        return original.isAutowireCandidate(candidate, point);
    }

    @Override
    public boolean isRequired(DependencyDescriptor point) {
        return original.isRequired(point);
    }

    @Override
    public boolean hasQualifier(DependencyDescriptor point) {
        return original.hasQualifier(point);
    }

    @Override
    public @Nullable String getSuggestedName(DependencyDescriptor point) {
        return original.getSuggestedName(point);
    }

    @Override
    public @Nullable Object getSuggestedValue(DependencyDescriptor point) {
        return original.getSuggestedValue(point);
    }

    @Override
    public AutowireCandidateResolver cloneIfNecessary() {
        return original.cloneIfNecessary();
    }
}
