package io.colql;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.tpch.TpchQuestions;
import io.colql.tpch.TpchTables;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** All of TPC-H at scale 0.01, against the answers that come with its generator, whose pool of text takes seconds. */
@Tag("edges")
@Tag("slow")
class TpchTest {
    private static final TpchQuestions QUESTIONS = new TpchQuestions(TpchTables.generate(0.01, 3));

    static IntStream questions() {
        return IntStream.rangeClosed(1, TpchQuestions.COUNT);
    }

    /** Exact numbers must be equal, and doubles once they are rounded to the answer's digits. */
    @ParameterizedTest
    @MethodSource("questions")
    void theAnswerIsThePublishedOne(int question) {
        List<String> expected = TpchTables.linesOf("q" + question + ".result");
        List<List<Object>> rows = QUESTIONS.answer(question);

        assertThat(rows).hasSameSizeAs(expected);
        for (int row = 0; row < rows.size(); row++) {
            List<String> wanted = List.of(expected.get(row).split("\\|"));
            List<Object> got = rows.get(row);
            assertThat(got).hasSameSizeAs(wanted);
            for (int i = 0; i < got.size(); i++) {
                if (got.get(i) instanceof Double number) {
                    BigDecimal rounded = new BigDecimal(wanted.get(i));
                    assertThat(BigDecimal.valueOf(number).setScale(Math.max(2, rounded.scale()), RoundingMode.HALF_UP))
                            .isEqualByComparingTo(rounded);
                } else if (got.get(i) instanceof Number number) {
                    assertThat(new BigDecimal(number.toString())).isEqualByComparingTo(wanted.get(i));
                } else {
                    assertThat(String.valueOf(got.get(i)).strip())
                            .isEqualTo(wanted.get(i).strip());
                }
            }
        }
    }
}
