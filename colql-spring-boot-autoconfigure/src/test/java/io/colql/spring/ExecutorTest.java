package io.colql.spring;

import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.dirtyAndQuery;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.IndexEvent;
import io.colql.IndexListener;
import io.colql.IndexState;
import io.colql.internal.spring.actuator.ColqlEndpoint;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.testing.ManualExecutor;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

@Timeout(60)
class ExecutorTest {
    private static final ApplicationContextRunner WITH_ASYNC = SHOP.withUserConfiguration(AsyncApplication.class)
            .withConfiguration(AutoConfigurations.of(TaskExecutionAutoConfiguration.class));

    @EnableAsync
    static class AsyncApplication {
        @Bean
        Worker worker() {
            return new Worker();
        }
    }

    static class Worker {
        @Async
        CompletableFuture<Thread> thread() {
            return CompletableFuture.completedFuture(Thread.currentThread());
        }
    }

    private static Thread asyncThread(ApplicationContext context) {
        return context.getBean(Worker.class).thread().join();
    }

    @Test
    void rebuildsRunOnTheBoundedNamedPool() {
        CompletableFuture<String> thread = new CompletableFuture<>();
        SHOP.withPropertyValues(
                        "colql.indexing.mode=background",
                        "colql.executor.pool-size=2",
                        "colql.executor.queue-capacity=9")
                .withBean(IndexListener.class, () -> event -> {
                    if (event.type() == IndexEvent.Type.STARTED) {
                        thread.complete(Thread.currentThread().getName());
                    }
                })
                .run(context -> {
                    Descriptors.Executor pool =
                            context.getBean(ColqlEndpoint.class).tables().executor();
                    assertThat(pool.poolSize()).isEqualTo(2);
                    assertThat(pool.queueCapacity()).isEqualTo(9);
                    dirtyAndQuery(context);
                    assertThat(thread.get()).startsWith("colql-rebuild-");
                });
    }

    @Test
    void aBeanOfThatNameReplacesIt() {
        ManualExecutor executor = new ManualExecutor();
        Contexts.rebuildingOn(executor).run(context -> {
            dirtyAndQuery(context);
            assertThat(executor.runAll()).isPositive();
            assertThat(describe(context, "orders").indexes()).allMatch(index -> index.state() == IndexState.FRESH);
        });
    }

    @Test
    void bootsExecutorStillServesAsyncAndInjection() {
        WITH_ASYNC.run(context -> {
            assertThat(asyncThread(context).getName()).startsWith("task-");
            assertThat(context.getBean(Executor.class)).isSameAs(context.getBean("applicationTaskExecutor"));
        });
    }

    @Test
    void anApplicationsPlainExecutorStillServesAsync() {
        WITH_ASYNC
                .withBean("taskExecutor", Executor.class, () -> task -> new Thread(task, "own").start())
                .run(context -> assertThat(asyncThread(context).getName()).isEqualTo("own"));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void asyncStaysOnVirtualThreads() {
        WITH_ASYNC
                .withPropertyValues("spring.threads.virtual.enabled=true")
                .run(context -> assertThat(asyncThread(context).toString()).startsWith("VirtualThread"));
    }

    @Test
    void closingInTheMiddleOfARebuildAndALoadInterruptsBothAndLeavesNoThread() throws InterruptedException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        CountDownLatch busy = new CountDownLatch(2);
        CountDownLatch interrupted = new CountDownLatch(2);
        Runnable hang = () -> {
            busy.countDown();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                interrupted.countDown();
                Thread.currentThread().interrupt();
            }
        };
        SHOP.withPropertyValues(
                        "colql.indexing.mode=background",
                        "colql.tables.customers.source.bean=feed",
                        "colql.tables.customers.source.startup=background")
                .withBean("feed", Supplier.class, () -> () -> {
                    hang.run();
                    return List.of();
                })
                .withBean(IndexListener.class, () -> event -> {
                    if (event.type() == IndexEvent.Type.STARTED) {
                        hang.run();
                    }
                })
                .run(context -> {
                    dirtyAndQuery(context);
                    busy.await();
                });

        assertThat(interrupted.getCount()).isZero();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!before.contains(thread) && thread.getName().startsWith("colql-")) {
                thread.join(SECONDS.toMillis(20));
                assertThat(thread.isAlive()).as(thread.getName()).isFalse();
            }
        }
    }
}
