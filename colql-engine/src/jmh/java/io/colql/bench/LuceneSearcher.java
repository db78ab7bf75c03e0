package io.colql.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntField;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.AutomatonQuery;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.CollectorManager;
import org.apache.lucene.search.FieldDoc;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MultiCollectorManager;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.SimpleCollector;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortedNumericSelector;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.search.TopFieldCollectorManager;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.automaton.Automata;
import org.apache.lucene.util.automaton.LevenshteinAutomata;
import org.apache.lucene.util.automaton.Operations;

/** Lucene in memory, with no query cache. It stores no fields, so it does not return the items as ColQL does. */
final class LuceneSearcher implements Searcher {
    private static final List<String> FIELDS = List.of("title", "description");
    private static final Sort BY_PRICE =
            new Sort(IntField.newSortField("price", false, SortedNumericSelector.Type.MIN));

    private final IndexWriter writer;
    private IndexSearcher searcher;

    LuceneSearcher() {
        writer = unchecked(() -> {
            Analyzer analyzer = CustomAnalyzer.builder()
                    .withTokenizer("standard")
                    .addTokenFilter("icuFolding")
                    .build();
            return new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig(analyzer).setRAMBufferSizeMB(256));
        });
        searcher = open();
    }

    private static <V> V unchecked(Callable<V> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private IndexSearcher open() {
        return over(unchecked(() -> DirectoryReader.open(writer)));
    }

    private static IndexSearcher over(DirectoryReader reader) {
        IndexSearcher searcher = new IndexSearcher(reader);
        searcher.setQueryCache(null);
        return searcher;
    }

    private void reopen() {
        searcher = unchecked(() -> {
            DirectoryReader old = (DirectoryReader) searcher.getIndexReader();
            DirectoryReader next = DirectoryReader.openIfChanged(old, writer);
            if (next == null) {
                return searcher;
            }
            old.close();
            return over(next);
        });
    }

    private static List<Field> documentOf(Listing listing) {
        return List.of(
                new StringField("id", Integer.toString(listing.id()), Field.Store.NO),
                new TextField("title", listing.title(), Field.Store.NO),
                new TextField("description", listing.description(), Field.Store.NO),
                new IntField("price", listing.price(), Field.Store.NO),
                new NumericDocValuesField("category", listing.category()));
    }

    /** A parallel stream has two threads on two cores. */
    @Override
    public void load(List<Listing> listings) {
        IntStream.range(0, listings.size())
                .parallel()
                .forEach(id -> unchecked(() -> writer.addDocument(documentOf(listings.get(id)))));
        reopen();
    }

    /** Makes one segment, which is the fastest to search. */
    void merge() {
        unchecked(() -> {
            writer.forceMerge(1);
            return true;
        });
        reopen();
    }

    private static BooleanQuery.Builder allOf(String typed, Function<Term, Query> test) {
        BooleanQuery.Builder all = new BooleanQuery.Builder();
        for (String word : typed.split(" ", -1)) {
            BooleanQuery.Builder any = new BooleanQuery.Builder();
            FIELDS.forEach(field -> any.add(test.apply(new Term(field, word)), BooleanClause.Occur.SHOULD));
            all.add(any.build(), BooleanClause.Occur.MUST);
        }
        return all;
    }

    private static int editsFor(Term word) {
        return word.text().length() < 5 ? 0 : word.text().length() < 9 ? 1 : 2;
    }

    private static Query fuzzyPrefix(Term word) {
        return new AutomatonQuery(
                word,
                Operations.concatenate(
                        new LevenshteinAutomata(word.text(), true).toAutomaton(editsFor(word)),
                        Automata.makeAnyString()),
                Integer.MAX_VALUE);
    }

    @Override
    public double byPrice(String typed, boolean typos) {
        return cheapest(allOf(typed, typos ? LuceneSearcher::fuzzyPrefix : PrefixQuery::new)
                .build());
    }

    /** Its own fuzzy query compares whole words, so it finds fewer items than ColQL. */
    double fuzzy(String typed) {
        return cheapest(
                allOf(typed, word -> new FuzzyQuery(word, editsFor(word))).build());
    }

    private double cheapest(Query query) {
        return sumOf(unchecked(() -> searcher.search(query, firstByPrice())));
    }

    private static TopFieldCollectorManager firstByPrice() {
        return new TopFieldCollectorManager(BY_PRICE, PAGE, null, Integer.MAX_VALUE, false);
    }

    private static double sumOf(TopDocs page) {
        return (double) page.totalHits.value
                + Arrays.stream(page.scoreDocs)
                        .mapToInt(hit -> (Integer) ((FieldDoc) hit).fields[0])
                        .sum();
    }

    @Override
    public double withFacets(String typed, int lowestPrice, int highestPrice) {
        Query query = allOf(typed, PrefixQuery::new)
                .add(IntField.newRangeQuery("price", lowestPrice, highestPrice), BooleanClause.Occur.FILTER)
                .build();
        Object[] results =
                unchecked(() -> searcher.search(query, new MultiCollectorManager(firstByPrice(), new Facets())));
        return sumOf((TopDocs) results[0]) + (Double) results[1];
    }

    @Override
    public double byRank(String typed) {
        Query query = allOf(typed, PrefixQuery::new).build();
        return (double) unchecked(() ->
                        searcher.search(query, new TopScoreDocCollectorManager(PAGE, null, Integer.MAX_VALUE, false)))
                .totalHits
                .value;
    }

    @Override
    public double changeAndFind(Listing changed, String typed) {
        unchecked(() -> writer.updateDocument(new Term("id", Integer.toString(changed.id())), documentOf(changed)));
        reopen();
        return unchecked(() -> searcher.search(allOf(typed, PrefixQuery::new).build(), PAGE)).scoreDocs.length;
    }

    /** Counts the matches in each category. */
    private static final class Facets extends SimpleCollector implements CollectorManager<Facets, Double> {
        private final int[] counts = new int[Listing.CATEGORIES];
        private NumericDocValues categories = DocValues.emptyNumeric();

        @Override
        protected void doSetNextReader(LeafReaderContext segment) throws IOException {
            categories = DocValues.getNumeric(segment.reader(), "category");
        }

        @Override
        public void collect(int document) throws IOException {
            if (categories.advanceExact(document)) {
                counts[(int) categories.longValue()]++;
            }
        }

        @Override
        public ScoreMode scoreMode() {
            return ScoreMode.COMPLETE_NO_SCORES;
        }

        @Override
        public Facets newCollector() {
            return this;
        }

        @Override
        public Double reduce(Collection<Facets> collectors) {
            return IntStream.range(0, counts.length)
                    .mapToDouble(category -> (double) category * counts[category])
                    .sum();
        }
    }
}
