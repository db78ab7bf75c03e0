package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.spring.Contexts.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.colql.ColTable;
import io.colql.spring.shop.Order;
import java.lang.ref.WeakReference;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.core.OverridingClassLoader;

/** Devtools restarts an application by loading its classes anew, while the libraries stay loaded. */
class RestartTest {
    /** Application code, loaded with the records. */
    public static class Visit implements Function<ColTable<Order>, Object> {
        @Override
        public Object apply(ColTable<Order> orders) {
            orders.insertMany(Order.generate(100));
            return orders.where(col(Order::amount).eq(3)).first().orElseThrow();
        }
    }

    @Test
    void eachRestartQueriesItsOwnRecordsAndLetsTheOldClassesGo() {
        // Boot's binder keeps the first class loader that it meets, with or without ColQL.
        runOnce();
        WeakReference<ClassLoader> restarted = runOnce();
        await().atMost(Duration.ofSeconds(20)).until(() -> {
            collectEvenSoftReferences();
            return restarted.get() == null;
        });
    }

    /** Spring's caches hold classes softly, and the JVM clears those references before it gives up on an allocation. */
    private static void collectEvenSoftReferences() {
        int longs = (int) Math.min(Runtime.getRuntime().maxMemory() / Long.BYTES, Integer.MAX_VALUE - 8);
        assertThatThrownBy(() -> LongBuffer.allocate(longs)).isInstanceOf(OutOfMemoryError.class);
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> runOnce() {
        ClassLoader loader = new OverridingClassLoader(RestartTest.class.getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String name) {
                return name.startsWith(Order.class.getPackageName()) || name.startsWith(RestartTest.class.getName());
            }
        };
        SHOP.withClassLoader(loader).run(context -> {
            Function<Object, Object> visit = (Function<Object, Object>)
                    loader.loadClass(Visit.class.getName()).getConstructor().newInstance();
            assertThat(visit.apply(context.getBean("orders")).getClass().getClassLoader())
                    .isSameAs(loader);
        });
        return new WeakReference<>(loader);
    }
}
