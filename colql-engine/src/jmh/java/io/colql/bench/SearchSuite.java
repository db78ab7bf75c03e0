package io.colql.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A shop's search box, beside Lucene. Each search runs on one thread. */
final class SearchSuite implements Suite {
    private static final int ITERATION_MILLIS = 200;

    private static final Workload LOAD = new Workload("load", "Loading and indexing");
    private static final Workload HEAP = new Workload("heap", "Index bytes for each different word of a row");
    private static final Workload TYPOS = new Workload("typos", "Two words with typos, by price");
    private static final Workload FUZZY = TYPOS.variant("fuzzy", "by a fuzzy query of whole words");
    private static final Workload CHANGE = new Workload("change", "From changing one item to finding it");

    /** What is typed. */
    @SuppressWarnings("ImmutableEnumChecker") // A workload is a record of strings.
    private enum Typed {
        WORDS("Two words"),
        LETTERS("Three letters");

        final Workload byPrice;
        final Workload withFacets;
        final Workload byRank;

        Typed(String label) {
            String id = name().toLowerCase(Locale.ROOT);
            byPrice = new Workload(id + "-price", label + ", by price");
            withFacets = new Workload(id + "-facets", label + ", with a range and facets");
            byRank = new Workload(id + "-rank", label + ", by rank");
        }

        /** People type the words that items have, so a frequent word is typed often. Letters begin any word alike. */
        String text(int rows, long call) {
            int id = Generated.below(rows, 6, call);
            return this == WORDS ? Listing.word(id, 0) + " " + Listing.word(id, 6) : Listing.beginning(call);
        }
    }

    @Override
    public String name() {
        return "search";
    }

    @Override
    public String title(Options options) {
        return "Word search";
    }

    @Override
    public List<Engine> engines() {
        return List.of(Engine.COLQL, Engine.LUCENE);
    }

    @Override
    public List<Integer> sizes(Options options) {
        return options.rowsOr(1_000_000);
    }

    @Override
    public long heapMegabytes(Engine engine, int rows) {
        return Engine.LUCENE.heapMegabytes(2 * rows);
    }

    @Override
    public void measure(Recorder recorder) {
        int rows = recorder.rows();
        Searcher searcher = load(recorder);
        for (Typed typed : Typed.values()) {
            recorder.time(typed.byPrice, call -> searcher.byPrice(typed.text(rows, call), false), ITERATION_MILLIS);
            recorder.time(
                    typed.withFacets,
                    call -> {
                        int lowest = Generated.below(70_000, 7, call);
                        return searcher.withFacets(typed.text(rows, call), lowest, lowest + 30_000);
                    },
                    ITERATION_MILLIS);
            recorder.time(typed.byRank, call -> searcher.byRank(typed.text(rows, call)), ITERATION_MILLIS);
        }
        recorder.time(TYPOS, call -> searcher.byPrice(misspelt(rows, call), true), ITERATION_MILLIS);
        if (searcher instanceof LuceneSearcher lucene && recorder.wants(FUZZY)) {
            // It finds fewer items, so its answers are not kept.
            recorder.timeWrite(FUZZY, () -> {}, call -> lucene.fuzzy(misspelt(rows, call)));
        }
        recorder.time(
                CHANGE,
                call -> {
                    Listing old = Listing.of(Generated.below(rows, 8, call));
                    String word = "new" + call + "x";
                    return searcher.changeAndFind(
                            new Listing(
                                    old.id(), old.title() + " " + word, old.description(), old.price(), old.category()),
                            word);
                },
                ITERATION_MILLIS);
    }

    private static Searcher load(Recorder recorder) {
        List<Listing> listings = List.copyOf(Generated.list(recorder.rows(), Listing::of));
        Searcher searcher = recorder.engine() == Engine.COLQL ? new ColqlSearcher() : new LuceneSearcher();
        Turns.await(LOAD);
        recorder.clockRun(LOAD, () -> searcher.load(listings));
        if (searcher instanceof ColqlSearcher colql && recorder.wants(HEAP)) {
            long words = listings.stream()
                    .mapToLong(item -> Arrays.stream((item.title() + " " + item.description())
                                    .toLowerCase(Locale.ROOT)
                                    .split(" "))
                            .distinct()
                            .count())
                    .sum();
            recorder.record(HEAP, Unit.BYTES, (double) colql.indexBytes() / (double) words);
        } else if (searcher instanceof LuceneSearcher lucene) {
            lucene.merge();
        }
        return searcher;
    }

    /** Swaps two letters in each word that is long enough to be found all the same. */
    private static String misspelt(int rows, long call) {
        return Arrays.stream(Typed.WORDS.text(rows, call).split(" "))
                .map(word -> word.length() < 5
                        ? word
                        : word.substring(0, 2) + word.charAt(3) + word.charAt(2) + word.substring(4))
                .collect(Collectors.joining(" "));
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        for (int rows : sizes) {
            for (Typed typed : Typed.values()) {
                targets.faster(rows, typed.byPrice, 2, Engine.LUCENE, typed.byPrice);
                targets.faster(rows, typed.withFacets, 2, Engine.LUCENE, typed.withFacets);
                targets.faster(rows, typed.byRank, 1, Engine.LUCENE, typed.byRank);
            }
            targets.faster(rows, TYPOS, 1, Engine.LUCENE, FUZZY);
            targets.faster(rows, CHANGE, 10, Engine.LUCENE, CHANGE);
            targets.faster(rows, LOAD, 1, Engine.LUCENE, LOAD);
            targets.atMost(rows, HEAP, 6);
        }
    }
}
