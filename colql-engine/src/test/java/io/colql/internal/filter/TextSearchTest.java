package io.colql.internal.filter;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.internal.expression.Operator;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.util.CaseFolding;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The screened search of a run of values agrees with the plain test of each. */
@Tag("edges")
class TextSearchTest {
    private static final String[] PIECES = {
        "a",
        "A",
        "b",
        "k",
        "\u212A",
        "s",
        "\u017F",
        "é",
        "É",
        "@",
        "`",
        "\0",
        " ",
        "abab",
        "\uD83D\uDE00",
        "р",
        "Р",
        "ς",
        "Σ",
        "i",
        "İ",
        "中"
    };

    @ParameterizedTest
    @EnumSource(names = {"CONTAINS", "ENDS_WITH", "CONTAINS_IGNORE_CASE", "ENDS_WITH_IGNORE_CASE"})
    void aRunGivesTheAnswersOfItsValues(Operator operator) {
        SplittableRandom random = new SplittableRandom(1);
        assertBulkAgrees(random, () -> TextMatchers.matching(operator, text(random, 1 + random.nextInt(4))));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void joinedTestsGiveTheAnswersOfTheirValues(boolean all) {
        SplittableRandom random = new SplittableRandom(4);
        List<Operator> operators =
                List.of(Operator.CONTAINS, Operator.CONTAINS_IGNORE_CASE, Operator.STARTS_WITH, Operator.ENDS_WITH);
        Supplier<BytesPredicate> one = () -> {
            BytesPredicate test = TextMatchers.matching(operators.get(random.nextInt(4)), text(random, 1));
            return random.nextInt(3) == 0 ? new NegatedTest(test) : test;
        };
        assertBulkAgrees(random, () -> new JoinedTests(all, List.of(one.get(), one.get(), one.get())));
    }

    private static void assertBulkAgrees(SplittableRandom random, Supplier<BytesPredicate> tests) {
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.INTERNED), 0);
        for (int value = 0; value < 3_000; value++) {
            editor.pool().intern(text(random, random.nextInt(14)).getBytes(StandardCharsets.UTF_8));
        }
        ValuePool pool = editor.toColumn().pool();
        int matches = 0;
        for (int round = 0; round < 150; round++) {
            BytesPredicate search = tests.get();
            long[] answers = Masks.withCapacity(pool.size());
            long[] expected = answers.clone();
            IntStream.range(0, pool.size())
                    .filter(code -> pool.test(code, search))
                    .forEach(code -> Masks.set(expected, code));

            pool.test(0, pool.size(), search, answers);

            assertThat(answers).isEqualTo(expected);
            matches += Masks.count(answers);
        }
        assertThat(matches).isGreaterThan(1_000);
    }

    @Test
    void everyLetterIsFoundInEachOfItsCases() {
        int[] cased = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(point -> CaseFolding.fold(point) != point)
                .toArray();

        assertThat(cased).hasSizeGreaterThan(1_000);
        assertThat(Arrays.stream(cased).filter(point -> {
                    int folded = CaseFolding.fold(point);
                    return !finds(point, folded) || !finds(folded, point);
                }))
                .isEmpty();
    }

    private static boolean finds(int sought, int stored) {
        byte[] value = ("x1" + Character.toString(stored) + "2").getBytes(StandardCharsets.UTF_8);
        return TextMatchers.matching(Operator.CONTAINS_IGNORE_CASE, "1" + Character.toString(sought) + "2")
                        .testAdjacent(value, 0, new int[] {value.length}, 0, 1, 0)
                == 1;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNeedleAgreesWithTheSearchOfAString(boolean ignoresCase) {
        SplittableRandom random = new SplittableRandom(3);
        UnaryOperator<String> fold =
                text -> ignoresCase ? new String(CaseFolding.fold(text), StandardCharsets.UTF_8) : text;
        int matches = 0;
        for (int round = 0; round < 10_000; round++) {
            String sought = text(random, random.nextInt(7));
            String value = text(random, random.nextInt(60));
            byte[] bytes = ("a" + value + "a").getBytes(StandardCharsets.UTF_8);
            boolean expected = fold.apply(value).contains(fold.apply(sought));

            assertThat(new Needle(sought, ignoresCase).test(bytes, 1, bytes.length - 1))
                    .as("%s in %s", sought, value)
                    .isEqualTo(expected);
            matches += expected && sought.length() > 3 ? 1 : 0;
        }
        assertThat(matches).isGreaterThan(50);
    }

    /** Values come in stretches with a stem in common, so that blocks differ in what they share and in their bounds. */
    @ParameterizedTest
    @EnumSource(names = {"LT", "LTE", "GT", "GTE", "BETWEEN"})
    void aRangeSkipsNoBlockThatHasAMatch(Operator operator) {
        SplittableRandom random = new SplittableRandom(2);
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.INTERNED), 0);
        for (int stretch = 0; stretch < 12; stretch++) {
            String stem = text(random, random.nextInt(10));
            for (int value = 0; value < 400; value++) {
                editor.pool().intern((stem + text(random, random.nextInt(9))).getBytes(StandardCharsets.UTF_8));
            }
        }
        ValuePool pool = editor.toColumn().pool();

        for (int round = 0; round < 150; round++) {
            List<byte[]> bounds = random.ints(2, 0, pool.size())
                    .mapToObj(pool::value)
                    .map(value -> Arrays.copyOf(value, Math.max(0, value.length + random.nextInt(-3, 2))))
                    .toList();
            BytesPredicate range = TextMatchers.comparing(operator, bounds, false);
            long[] answers = Masks.withCapacity(pool.size());
            pool.test(0, pool.size(), range, answers);
            assertThat(IntStream.range(0, pool.size())
                            .filter(code -> Masks.get(answers, code) != pool.test(code, range)))
                    .isEmpty();
        }
    }

    /** The first page has some repeats, so that the codes of the next ones count up from any place in a word. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 37, 63})
    void rowsWithNewValuesAreFoundByTheirCodes(int repeats) {
        record Named(int id, String name) {}
        List<Named> rows = new ArrayList<>(IntStream.range(0, 4 * Layout.PAGE_ROWS + repeats)
                .mapToObj(id -> new Named(id, "n" + Math.max(id, repeats)))
                .toList());
        ColTable<Named> table = ColTable.of(Named.class);
        table.insertMany(rows);
        int renamed = 2 * Layout.PAGE_ROWS + 5;
        rows.set(renamed, new Named(renamed, "n" + (renamed + 7)));
        table.where(col(Named::id).eq(renamed)).update(named -> rows.get(renamed));

        for (String sought : List.of("1", "7", "20", "n" + (renamed + 7))) {
            assertThat(table.where(col(Named::name).contains(sought)).list())
                    .isEqualTo(rows.stream()
                            .filter(row -> row.name().contains(sought))
                            .toList());
        }
    }

    private static String text(SplittableRandom random, int pieces) {
        int choices = random.nextBoolean() ? 4 : PIECES.length;
        return random.ints(pieces, 0, choices).mapToObj(piece -> PIECES[piece]).collect(Collectors.joining());
    }
}
