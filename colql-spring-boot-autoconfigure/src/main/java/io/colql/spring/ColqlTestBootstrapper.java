package io.colql.spring;

import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.TypeExcludeFilter;
import org.springframework.boot.test.context.SpringBootTestContextBootstrapper;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Starts a {@link ColqlTest}. It does without Boot's slice annotations, whose packages differ in Boot 3 and 4. */
final class ColqlTestBootstrapper extends SpringBootTestContextBootstrapper {
    @Override
    protected String[] getProperties(Class<?> testClass) {
        List<String> properties = new ArrayList<>();
        properties.add(EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY + "=false");
        properties.add("colql.loading.enabled=false");
        ColqlTest test = TestContextAnnotationUtils.findMergedAnnotation(testClass, ColqlTest.class);
        if (test != null) {
            properties.addAll(List.of(test.properties()));
        }
        return properties.toArray(String[]::new);
    }

    @Override
    protected List<ContextCustomizerFactory> getContextCustomizerFactories() {
        List<ContextCustomizerFactory> factories = new ArrayList<>(super.getContextCustomizerFactories());
        factories.add((testClass, attributes) -> new SliceBeans());
        return factories;
    }

    /** A record, since tests share a context only if their customizers are equal. */
    private record SliceBeans() implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
            ManualClock clock = new ManualClock();
            ColTableBuilderCustomizer stoppedClock = (table, builder) -> builder.clock(clock);
            ConfigurableListableBeanFactory beans = context.getBeanFactory();
            beans.registerSingleton("colqlTaskExecutor", new ManualExecutor());
            beans.registerSingleton("colqlTestClockCustomizer", stoppedClock);
            beans.registerSingleton("colqlTestTypeExcludeFilter", new NoComponents());
        }
    }

    private static final class NoComponents extends TypeExcludeFilter {
        @Override
        public boolean match(MetadataReader reader, MetadataReaderFactory factory) {
            return true;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof NoComponents;
        }

        @Override
        public int hashCode() {
            return NoComponents.class.hashCode();
        }
    }
}
