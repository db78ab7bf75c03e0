package io.colql.internal.spring;

import io.colql.internal.spring.config.ColqlProperties;
import io.colql.internal.spring.config.ColqlSettings;
import io.colql.internal.spring.loading.Background;
import io.colql.internal.spring.loading.FeedStartup;
import io.colql.internal.spring.loading.SourceResolver;
import io.colql.internal.spring.loading.TableLoader;
import io.colql.internal.spring.tables.ConverterBeans;
import io.colql.internal.spring.tables.DefaultColTableFactory;
import io.colql.internal.spring.tables.EagerTableInjection;
import io.colql.internal.spring.tables.FollowedBeans;
import io.colql.internal.spring.tables.LastSnapshots;
import io.colql.internal.spring.tables.ListenerBeans;
import io.colql.internal.spring.tables.RebuildExecutor;
import io.colql.internal.spring.tables.TableBeanRegistrar;
import io.colql.internal.spring.tables.TableLifecycle;
import io.colql.internal.spring.tables.TableRegistry;
import io.colql.internal.spring.tables.ViewBeans;
import io.colql.spring.ColTableBuilderCustomizer;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.io.ApplicationResourceLoader;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/**
 * Table beans and their executors.
 *
 * <p>Neither executor is a default candidate, so Boot still makes its own, and injection by type does not see ours.
 * That there are two matters as well: {@code @Async} takes a sole {@code TaskExecutor}, default candidate or not.
 */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ColqlProperties.class)
@Import(TableBeanRegistrar.class)
public final class TablesConfiguration {
    private static final String TASK_EXECUTOR = "colqlTaskExecutor";
    private static final String LOAD_EXECUTOR = "colqlLoadExecutor";
    private static final int SHUTDOWN_SECONDS = 5;

    TablesConfiguration() {}

    @Bean(name = TASK_EXECUTOR, defaultCandidate = false)
    @ConditionalOnMissingBean(name = TASK_EXECUTOR)
    ThreadPoolTaskExecutor colqlTaskExecutor(ColqlProperties properties) {
        ThreadPoolTaskExecutor executor = pool("colql-rebuild-");
        executor.setCorePoolSize(properties.executor().threads());
        executor.setMaxPoolSize(properties.executor().threads());
        executor.setQueueCapacity(properties.executor().queueCapacity());
        executor.setAllowCoreThreadTimeOut(true);
        return executor;
    }

    /** A thread for each task. A table has at most one load and one snapshot write at a time, which bounds them. */
    @Bean(name = LOAD_EXECUTOR, defaultCandidate = false)
    @ConditionalOnMissingBean(name = LOAD_EXECUTOR)
    ThreadPoolTaskExecutor colqlLoadExecutor() {
        ThreadPoolTaskExecutor executor = pool("colql-load-");
        executor.setCorePoolSize(0);
        executor.setQueueCapacity(0);
        return executor;
    }

    private static ThreadPoolTaskExecutor pool(String threadNamePrefix) {
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setThreadNamePrefix(threadNamePrefix);
        executor.setDaemon(true);
        // Closing interrupts the work, which is of no use any more, in place of waiting for it to finish.
        executor.setAcceptTasksAfterContextClose(true);
        executor.setAwaitTerminationSeconds(SHUTDOWN_SECONDS);
        return executor;
    }

    @Bean
    RebuildExecutor colqlRebuildExecutor(@Qualifier(TASK_EXECUTOR) Executor executor) {
        return new RebuildExecutor(executor);
    }

    @Bean
    Background colqlBackground(@Qualifier(LOAD_EXECUTOR) Executor executor) {
        return new Background(executor);
    }

    @Bean(SourceResolver.DatabaseReady.BEAN_NAME)
    @Lazy
    @DependsOnDatabaseInitialization
    SourceResolver.DatabaseReady colqlDatabaseReady() {
        return new SourceResolver.DatabaseReady();
    }

    @Bean
    ColqlSettings colqlSettings(ColqlProperties properties, ConfigurableEnvironment environment) {
        return new ColqlSettings(properties, environment);
    }

    @Bean
    static LastSnapshots colqlLastSnapshots() {
        return new LastSnapshots();
    }

    @Bean
    @DependsOn("colqlBackground")
    TableLifecycle colqlLifecycle(ApplicationContext context, TableRegistry registry, LastSnapshots lastSnapshots) {
        TableLifecycle lifecycle = new TableLifecycle(context, lastSnapshots);
        registry.observe(lifecycle::add);
        return lifecycle;
    }

    @Bean
    FeedStartup colqlFeedStartup(ConfigurableListableBeanFactory beans, ColqlSettings settings) {
        return new FeedStartup(new FollowedBeans(beans, settings)::makeAll);
    }

    @Bean
    TableRegistry colqlTables(ConfigurableListableBeanFactory beans, ColqlSettings settings, FeedStartup startup) {
        return new TableRegistry(beans, settings, startup);
    }

    @Bean
    static BeanFactoryPostProcessor colqlEagerTableInjection() {
        return EagerTableInjection::install;
    }

    @Bean
    static ViewBeans colqlViewBeans() {
        return new ViewBeans();
    }

    @Bean
    ListenerBeans colqlListenerBeans(ConfigurableListableBeanFactory beans) {
        return new ListenerBeans(beans);
    }

    @Bean(DefaultColTableFactory.BEAN_NAME)
    DefaultColTableFactory colqlTableFactory(
            ApplicationContext context,
            ListenerBeans listeners,
            ColqlSettings settings,
            RebuildExecutor executor,
            Background background,
            FeedStartup startup,
            TableRegistry registry) {
        BeanFactory beans = context.getAutowireCapableBeanFactory();
        // A web context would look for a location without a prefix among its web resources.
        ResourceLoader resources = ApplicationResourceLoader.get(context.getClassLoader());
        TableLoader loader = new TableLoader(new SourceResolver(beans, resources), background, startup);
        return new DefaultColTableFactory(
                new ConverterBeans(context),
                listeners,
                beans.getBeanProvider(ColTableBuilderCustomizer.class),
                settings,
                executor,
                loader,
                registry);
    }
}
