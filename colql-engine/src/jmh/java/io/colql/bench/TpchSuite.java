package io.colql.bench;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.bench.Analytics.Question;
import io.colql.tpch.TpchQuestions;
import io.colql.tpch.TpchTables;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All of TPC-H at scale 1. DuckDB runs the SQL that comes with the generator, and has enums for text with few values. */
final class TpchSuite {
    private TpchSuite() {}

    static List<Question> load(DuckDb duckDb) {
        Map<String, ColTable<Row>> tables = TpchTables.generate(1, Analytics.THREADS);
        tables.values().forEach(duckDb::copy);
        TpchQuestions questions = new TpchQuestions(tables);
        return IntStream.rangeClosed(1, TpchQuestions.COUNT)
                .mapToObj(number -> new Question(
                        String.valueOf(number),
                        () -> Analytics.numbersIn(questions.answer(number)),
                        sqlOf(number, duckDb),
                        true))
                .toList();
    }

    /** Runs the statements before the last, which define views. */
    private static String sqlOf(int question, DuckDb duckDb) {
        List<String> statements = Stream.of(String.join("\n", TpchTables.linesOf("q" + question + ".sql"))
                        .split(";", -1))
                .filter(statement -> !statement.isBlank())
                .toList();
        statements.subList(0, statements.size() - 1).forEach(duckDb::execute);
        return statements.get(statements.size() - 1);
    }
}
