package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.cell;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.colql.Fixtures.Order;
import io.colql.testing.ManualExecutor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Passes null for each argument of each public method in turn: none may fail with anything but a coded error. */
class NullArgumentsTest {
    private static final Map<Class<?>, Object> SAMPLES = Map.ofEntries(
            Map.entry(int.class, 1),
            Map.entry(long.class, 1L),
            Map.entry(double.class, 0.5),
            Map.entry(Duration.class, Duration.ofDays(1)),
            Map.entry(TemporalUnit.class, ChronoUnit.DAYS),
            Map.entry(TemporalField.class, ChronoField.YEAR),
            Map.entry(Condition.class, Condition.always()),
            Map.entry(ZoneId.class, ZoneOffset.UTC),
            Map.entry(TableView.class, tableOf("int32", 1)),
            Map.entry(List.class, List.of(col("v"))),
            Map.entry(NamedColumn.class, col("v")),
            Map.entry(Column.class, col(Order::amount)),
            Map.entry(NumberColumn.class, col(Order::amount)),
            Map.entry(TextColumn.class, col(Order::country)),
            Map.entry(Object.class, cell(1)),
            Map.entry(Number.class, 1),
            Map.entry(String.class, "v"),
            Map.entry(Class.class, Order.class),
            Map.entry(ColumnRef.class, col("v")),
            Map.entry(ColumnType.class, ColumnType.INT32),
            Map.entry(Sort.class, col("v").asc()),
            Map.entry(Map.class, Map.of("v", 1)),
            Map.entry(Assignment[].class, new Assignment<?>[] {col("v").to(1)}),
            Map.entry(UnaryOperator.class, UnaryOperator.identity()),
            Map.entry(BinaryOperator.class, (BinaryOperator<Object>) (old, row) -> row),
            Map.entry(Executor.class, new ManualExecutor()));

    static Stream<Object> receivers() {
        ColTable<Row> table = tableOf("int32", 1);
        table.createUniqueIndex("v");
        return Stream.of(
                table,
                table.query(),
                table.snapshot(),
                table.snapshot().query(),
                table.query().select("v"),
                table.query().groupBy("v"),
                table.query().groupBy("v").list().get(0),
                table.schema(),
                cell(1),
                ColTable.builder(table.schema()),
                Schema.builder(),
                ColumnType.INT32,
                IndexingPolicy.defaults(),
                col("v"),
                col(Order::amount),
                col(Order::country),
                Columns.value(1),
                Condition.always(),
                Aggregate.count());
    }

    @ParameterizedTest(name = "[{index}]")
    @MethodSource("receivers")
    void nullIsRefusedWithACode(Object receiver) {
        assertThat(callsWithANull(receiver.getClass()))
                .isNotEmpty()
                .allSatisfy((method, argumentLists) -> assertThat(argumentLists)
                        .allSatisfy(arguments -> assertThat(failureOf(method, receiver, arguments))
                                .as("%s", method)
                                .isInstanceOf(ColqlException.class)));
    }

    @Test
    void aComputedValueRefusesNullWithACode() {
        assertThat(callsWithANull(Columns.class))
                .isNotEmpty()
                .allSatisfy((method, argumentLists) -> assertThat(argumentLists)
                        .allSatisfy(arguments -> assertThat(failureOf(method, null, arguments))
                                .as("%s", method)
                                .isInstanceOf(ColqlException.class)));
    }

    static Stream<Function<Transaction<Row>, Object>> receiversInATransaction() {
        return Stream.of(
                transaction -> transaction,
                MutableTable::query,
                transaction -> transaction.query().select("v"),
                transaction -> transaction.query().groupBy("v"));
    }

    @ParameterizedTest(name = "[{index}]")
    @MethodSource("receiversInATransaction")
    void aCaughtRefusalDoomsATransaction(Function<Transaction<Row>, Object> receiverOf) {
        ColTable<Row> table = tableOf("int32", 1);
        table.createUniqueIndex("v");
        Map<Method, List<Object[]>> calls =
                callsWithANull(table.writeAndGet(receiverOf).getClass());

        assertThat(calls)
                .isNotEmpty()
                .allSatisfy((method, argumentLists) -> argumentLists.forEach(arguments -> assertRefused(
                        ErrorCode.TRANSACTION_FAILED,
                        () -> table.write(transaction -> {
                            transaction.insert(cell(2));
                            assertThat(failureOf(method, receiverOf.apply(transaction), arguments))
                                    .isInstanceOf(ColqlException.class);
                        }))));
        assertThat(table.size()).isEqualTo(1);
    }

    /** Returns, for each public method, its arguments with each in turn null. */
    private static Map<Method, List<Object[]>> callsWithANull(Class<?> type) {
        Map<Method, List<Object[]>> calls = new LinkedHashMap<>();
        for (Method method : type.getMethods()) {
            if (!method.getDeclaringClass().getPackageName().equals("io.colql") || method.isBridge()) {
                continue;
            }
            Parameter[] parameters = method.getParameters();
            for (int i = 0; i < parameters.length; i++) {
                if (!parameters[i].getType().isPrimitive()
                        && !parameters[i].getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    Object[] arguments = Stream.of(method.getParameterTypes())
                            .map(SAMPLES::get)
                            .toArray();
                    arguments[i] = null;
                    calls.computeIfAbsent(method, unused -> new ArrayList<>()).add(arguments);
                }
            }
        }
        return calls;
    }

    @SuppressWarnings("unchecked")
    private static Throwable failureOf(Method method, Object receiver, Object[] arguments) {
        try {
            // An operand is checked when its condition meets a table.
            if (method.invoke(receiver, arguments) instanceof Condition<?> condition) {
                ColTable<?> table = receiver instanceof NamedColumn ? tableOf("string") : Fixtures.orders();
                return catchThrowable(() -> table.where((Condition<Object>) condition));
            }
            return null;
        } catch (InvocationTargetException e) {
            return e.getCause();
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.toString(), e);
        }
    }

    @Test
    void nullInsideACollectionIsRefusedWithACode() {
        ColTable<Row> table = tableOf("int32", 1);

        assertRefused(ErrorCode.NULL_VALUE, () -> table.insertMany(Arrays.asList(cell(2), null)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> table.query().select("v", null));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> table.query().update(Collections.singletonMap(null, 1)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Row.of(Collections.singletonMap(null, 1)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Condition.anyOf(Condition.always(), null));
        assertThat(table.size()).isEqualTo(1);
    }
}
