package io.colql.spring;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.testing.ManualExecutor;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** Undoes the writes of each test of a {@link ColqlTest} when it ends, and those of {@code @BeforeAll} after the last. */
final class RowsReset implements BeforeAllCallback, InvocationInterceptor, AfterEachCallback, AfterAllCallback {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(RowsReset.class);

    private enum Moment {
        BEFORE_CLASS,
        BEFORE_TESTS
    }

    private record Saved(Map<ColTable<?>, List<?>> rows) {}

    @Override
    public void beforeAll(ExtensionContext test) {
        save(test, Moment.BEFORE_CLASS);
        save(test, Moment.BEFORE_TESTS);
    }

    @Override
    public void interceptBeforeAllMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext test) throws Throwable {
        method.proceed();
        save(test, Moment.BEFORE_TESTS);
    }

    @Override
    public void afterEach(ExtensionContext test) {
        restore(test, Moment.BEFORE_TESTS);
    }

    @Override
    public void afterAll(ExtensionContext test) {
        restore(test, Moment.BEFORE_CLASS);
    }

    private static void save(ExtensionContext test, Moment moment) {
        Map<ColTable<?>, List<?>> rows = new HashMap<>();
        // Tests may count a table's queries, so an empty one is not asked.
        tablesOf(SpringExtension.getApplicationContext(test)).stream()
                .filter(table -> table.size() > 0)
                .forEach(table -> rows.put(table, table.query().list()));
        test.getStore(NAMESPACE).put(moment, new Saved(rows));
    }

    private static void restore(ExtensionContext test, Moment moment) {
        Saved saved = test.getStore(NAMESPACE).get(moment, Saved.class);
        if (saved == null) {
            return; // The context did not start.
        }
        ApplicationContext context = SpringExtension.getApplicationContext(test);
        tablesOf(context).forEach(table -> replace(table, saved.rows().getOrDefault(table, List.of())));
        context.getBean("colqlTaskExecutor", ManualExecutor.class).runAll();
    }

    @SuppressWarnings("unchecked") // They are that table's rows.
    private static <T> void replace(ColTable<T> table, List<?> rows) {
        try {
            table.replaceAll((List<T>) rows);
        } catch (ColqlException e) {
            // A table that still follows a feed has that feed's rows.
            if (e.code() != ErrorCode.FOLLOWED_TABLE) {
                throw e;
            }
        }
    }

    private static List<ColTable<?>> tablesOf(ApplicationContext context) {
        return context.getBeanProvider(ColTables.class).stream()
                .flatMap(tables -> tables.all().stream())
                // A view follows its sources back.
                .filter(table -> table.diagnostics().view() == null)
                .toList();
    }
}
