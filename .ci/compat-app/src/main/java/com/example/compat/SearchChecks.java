package com.example.compat;

import static com.example.compat.Checks.expect;
import static io.colql.Columns.col;
import static io.colql.Columns.search;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.Row;
import io.colql.Search;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Word search and alphabetical order, which need optional jars. */
final class SearchChecks {
    private SearchChecks() {}

    static void withJars(ColTable<Row> dishes) {
        for (String name : List.of("Zinc bucket", "Éclair", "Crème brûlée dish")) {
            dishes.insert(Row.of(Map.of("name", name, "recipe", "Bakes slowly")));
        }
        Search<Row> hit = search("brulle baking", col("name"), col("recipe"));
        expect(dishes.where(hit.withTypos().matches()).select("name").list(), "[{name=Crème brûlée dish}]");
        expect(dishes.where(hit.matches()).explain().selectedIndex(), "search:name,search:recipe");
        expect(dishes.query().orderBy(col("name").desc().collate(Locale.FRENCH)).first(), "Zinc");
    }

    static void withoutJars(ColTable<Row> countries) {
        expect(refusal(() -> countries.where(search("fr", col("code")).matches())), "lucene-analysis-icu");
        expect(refusal(() -> countries.query().orderBy(col("code").asc().collate(Locale.FRENCH))), "icu4j");
    }

    private static String refusal(Runnable call) {
        try {
            call.run();
            return "no refusal";
        } catch (ColqlException e) {
            return e.getMessage();
        }
    }
}
