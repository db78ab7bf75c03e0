package io.colql.bench;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;

/** The operands of each call to a catalogue, and the answers that are compared, which are the same for every engine. */
final class CatalogueCalls {
    static final int SUGGESTIONS = 10;
    static final int PAGE = 20;

    private static final int RENAMES_IN_A_TURN = 500;

    private CatalogueCalls() {}

    /** Returns the first two to four letters of a word, as someone types them. */
    static String prefix(long call) {
        String prefix = Product.pick(Product.WORDS, 60, call).substring(0, 2 + (int) (call % 3));
        return call % 2 == 0 ? prefix : prefix.toUpperCase(Locale.ROOT);
    }

    static String lowerPrefix(long call) {
        return prefix(call).toLowerCase(Locale.ROOT);
    }

    /** Returns a text after all that start with a prefix of plain letters. */
    static String end(String prefix) {
        return prefix + '~';
    }

    static String word(long call) {
        return Product.pick(Product.WORDS, 61, call);
    }

    static String category(long call) {
        return Product.pick(Product.CATEGORIES, 62, call);
    }

    static String tag(long call) {
        return Product.pick(Product.TAGS, 63, call);
    }

    static int row(long call, int rows) {
        return Generated.below(rows, 64, call);
    }

    /** Returns a price that 60 to 80% of the products are under. */
    static BigDecimal broadPrice(long call) {
        return BigDecimal.valueOf(60_000 + Generated.below(20_000, 65, call), 2);
    }

    /** Leaves out the products themselves, since engines break ties between prices differently. */
    static double prices(List<Product> page) {
        double answer = 0;
        for (int i = 0; i < page.size(); i++) {
            answer += (i + 1) * page.get(i).price().amount().doubleValue()
                    + page.get(i).category().length();
        }
        return answer;
    }

    /** Any products with the tag will do, since CQEngine keeps them in no order. */
    static double tagged(String tag, List<Product> page, long count) {
        long answer = count * 100;
        for (Product product : page) {
            answer += product.tags().contains(tag) ? 1 : 0;
        }
        return (double) answer;
    }

    static double facets(Iterable<? extends Map.Entry<?, Long>> counts) {
        long answer = 0;
        for (Map.Entry<?, Long> count : counts) {
            answer += String.valueOf(count.getKey()).hashCode() * count.getValue();
        }
        return (double) (answer & 0xFFFFFFF);
    }

    /**
     * Times single type-aheads, each just after a write that is not timed. The write is given a product and a new name,
     * which is the first that the type-ahead finds.
     */
    static void timeEach(Recorder recorder, Workload workload, BiConsumer<Product, String> write, Operation typeAhead) {
        int rows = recorder.rows();
        recorder.repeatInTurns(workload, turn -> {
            double answer = 0;
            for (int i = 0; i < RENAMES_IN_A_TURN; i++) {
                int call = turn * RENAMES_IN_A_TURN + i;
                write.accept(Product.of((int) (call * 7919L % rows), rows), prefix(call) + " new " + call);
                answer += recorder.clock(workload, () -> typeAhead.run(call));
            }
            recorder.answer(workload, answer % 0xFFFFFFF);
        });
    }
}
