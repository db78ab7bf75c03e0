package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.bench.Analytics.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The conditions that ignore case, on 500,000 texts of about 110 characters in each of several scripts. */
final class ScriptQuestions {
    record Text(String body) {}

    private static final int ROWS = 500_000;

    private ScriptQuestions() {}

    static List<Question> load(DuckDb duckDb) {
        List<Question> questions = new ArrayList<>();
        questions.addAll(ask(duckDb, "accents", "eeeaaissttnnrruulodcmpvqfbghjk".repeat(2) + "éèàç"));
        questions.addAll(ask(duckDb, "cyrillic", "оооееааииннттсрвлкмдпуяыьгзбчйхжшюцщэф"));
        questions.addAll(ask(duckDb, "greek", "ααοοιιεεττννηυρπκμλωδγχθφβξζψάέίό"));
        questions.addAll(ask(duckDb, "chinese", "的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年"));
        return questions;
    }

    private static List<Question> ask(DuckDb duckDb, String script, String letters) {
        SplittableRandom random = new SplittableRandom(1);
        List<String> words =
                Stream.generate(() -> word(letters, random)).limit(20_000).toList();
        ColTable<Text> texts = ColTable.builder(Text.class)
                .name(script)
                .scanThreads(Analytics.THREADS)
                .build();
        texts.insertMany(() -> Stream.generate(() -> new Text(
                        random.ints(16, 0, words.size()).mapToObj(words::get).collect(Collectors.joining(" "))))
                .limit(ROWS)
                .iterator());
        duckDb.copy(texts);
        String first = texts.query().first().orElseThrow().body().toLowerCase(Locale.ROOT);
        String start = first.substring(0, 6);
        String end = first.substring(first.length() - 6);
        String two = first.substring(0, 2);
        var body = col(Text::body);
        return List.of(
                count(texts, "contains", body.containsIgnoreCase(start), "contains(lower(body), '" + start + "')"),
                count(texts, "contains-2", body.containsIgnoreCase(two), "contains(lower(body), '" + two + "')"),
                count(texts, "starts", body.startsWithIgnoreCase(start), "prefix(lower(body), '" + start + "')"),
                count(texts, "ends", body.endsWithIgnoreCase(end), "suffix(lower(body), '" + end + "')"),
                count(texts, "equals", body.eqIgnoreCase(first), "lower(body) = '" + first + "'"));
    }

    private static String word(String letters, SplittableRandom random) {
        StringBuilder word = new StringBuilder();
        for (int length = random.nextInt(3, 10); word.length() < length; ) {
            char letter = letters.charAt(random.nextInt(letters.length()));
            word.append(word.isEmpty() && random.nextInt(5) == 0 ? Character.toUpperCase(letter) : letter);
        }
        return word.toString();
    }

    private static Question count(ColTable<Text> texts, String id, Condition<Text> condition, String sql) {
        return new Question(
                texts.name() + "-" + id,
                () -> List.of((double) texts.where(condition).count()),
                "select count(*) from " + texts.name() + " where " + sql);
    }
}
