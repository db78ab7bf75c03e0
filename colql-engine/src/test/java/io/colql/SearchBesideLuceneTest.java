package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.search;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.AutomatonQuery;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.automaton.Automata;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.LevenshteinAutomata;
import org.apache.lucene.util.automaton.Operations;
import org.junit.jupiter.api.Test;

/** Searches the lines of the manual, and some in other languages, with both engines. */
class SearchBesideLuceneTest {
    record Line(int id, @SearchIndex String text) {}

    private static final List<String> FOREIGN = List.of(
            "Die große Straße führt über den Fluss zur Bäckerei",
            "Grosse Fußbälle und süße Äpfel für die Straßenbahn",
            "Crème brûlée et œufs à la neige, servis en été",
            "Une fenêtre élégante donne sur la forêt",
            "İstanbul ışıkları gece boyunca yanıyor",
            "ISPARTA gülleri ve şeftali bahçeleri",
            "Η οδός Ερμού οδηγεί στην πλατεία Συντάγματος",
            "ΚΑΛΟΣ ΚΑΙΡΟΣ στους δρόμους της Αθήνας",
            "不锈钢电水壶 容量大",
            "陶瓷茶壶 和 玻璃水杯");

    @Test
    void theSameRowsMatch() throws IOException {
        // The two differ on purpose around apostrophes, and around signs that folding changes, so those are left out.
        List<String> lines = new ArrayList<>(FOREIGN);
        for (String page : List.of("queries.md", "indexes.md", "tables.md", "architecture.md")) {
            Files.readAllLines(Path.of("../docs", page))
                    .forEach(line -> lines.add(line.replaceAll("['`^\\P{ASCII}]", " ")));
        }
        ColTable<Line> table = ColTable.builder(Line.class).build();
        table.replaceAll(IntStream.range(0, lines.size())
                .mapToObj(id -> new Line(id, lines.get(id)))
                .toList());
        Analyzer analyzer = CustomAnalyzer.builder()
                .withTokenizer("standard")
                .addTokenFilter("icuFolding")
                .build();
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig(analyzer))) {
            for (String line : lines) {
                writer.addDocument(List.of(new TextField("text", line, Field.Store.NO)));
            }
            IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(writer));
            Random random = new Random(1);
            int found = 0;
            for (int round = 0; round < 300; round++) {
                boolean typos = round % 3 == 0;
                List<String> words = typedFrom(
                        lines.get(random.nextInt(round % 4 == 0 ? FOREIGN.size() : lines.size())), typos, random);
                BooleanQuery.Builder all = new BooleanQuery.Builder();
                words.forEach(word -> all.add(
                        beginning(analyzer.normalize("text", word).utf8ToString(), typos), BooleanClause.Occur.FILTER));
                Search<Line> hit = search(String.join(" ", words), col(Line::text));
                if (!words.isEmpty()) {
                    List<Integer> expected = Arrays.stream(searcher.search(all.build(), lines.size()).scoreDocs)
                            .map(doc -> doc.doc)
                            .sorted()
                            .toList();
                    assertThat(table.where((typos ? hit.withTypos() : hit).matches())
                                    .list())
                            .as("%s", words)
                            .extracting(Line::id)
                            .isEqualTo(expected);
                    found += expected.isEmpty() ? 0 : 1;
                }
            }
            assertThat(found).isGreaterThan(150);
        }
    }

    /** Returns the beginnings of up to two of a line's words, perhaps with a letter dropped. */
    private static List<String> typedFrom(String line, boolean typos, Random random) {
        List<String> words = Pattern.compile("\\p{IsHan}|[\\p{L}&&\\P{IsHan}]+")
                .matcher(line)
                .results()
                .map(word -> word.group())
                .toList();
        return IntStream.range(0, words.isEmpty() ? 0 : 1 + random.nextInt(2))
                .mapToObj(i -> words.get(random.nextInt(words.size())))
                .map(word -> typos && word.length() > 5
                        ? new StringBuilder(word)
                                .deleteCharAt(random.nextInt(word.length()))
                                .toString()
                        : word.substring(0, 1 + random.nextInt(word.length())))
                .toList();
    }

    private static AutomatonQuery beginning(String word, boolean typos) {
        int edits = !typos || word.length() < 5 ? 0 : word.length() < 9 ? 1 : 2;
        Automaton prefixes = Operations.concatenate(
                new LevenshteinAutomata(word, true).toAutomaton(edits), Automata.makeAnyString());
        return new AutomatonQuery(new Term("text", word), prefixes, Integer.MAX_VALUE);
    }
}
