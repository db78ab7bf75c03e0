package io.colql.internal.language;

import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;

/**
 * Lucene's ICU folding, and then its standard tokenizer. The whole text is folded first, since the tokenizer would cut
 * some normal forms and some kinds of space differently from others.
 */
final class StandardWords implements Words {
    static final Words INSTANCE = new StandardWords(false);
    static final Words OF_NAMES = new StandardWords(true);

    /** People type these for an apostrophe, but folding would drop them as accents. */
    private static final String APOSTROPHES = "`\u00b4\u02b9\u02bb\u02bc\uff40";

    /** Folding would drop it too, and so join the words on either side. */
    private static final char ZERO_WIDTH_SPACE = '\u200b';

    private final Words tokens = new AnalyzedWords(
            new Analyzer() {
                @Override
                protected TokenStreamComponents createComponents(String field) {
                    return new TokenStreamComponents(new StandardTokenizer());
                }
            },
            null,
            "text");

    private final boolean partsAtUnderscores;

    private StandardWords(boolean partsAtUnderscores) {
        this.partsAtUnderscores = partsAtUnderscores;
    }

    /** What follows an apostrophe is a word too, so that "eclair" finds "l'éclair". The s of "chef's" is too short. */
    @Override
    public void ofStored(String text, Sink sink) {
        ofTyped(text, (chars, from, to, variant) -> {
            sink.add(chars, from, to, false);
            for (int at = from; at < to - 2; at++) {
                if (chars[at] == '\'') {
                    sink.add(chars, at + 1, to, true);
                }
            }
        });
    }

    @Override
    public void ofTyped(String text, Sink sink) {
        String plain = text.replace(ZERO_WIDTH_SPACE, ' ');
        for (int i = 0; i < APOSTROPHES.length(); i++) {
            plain = plain.replace(APOSTROPHES.charAt(i), '\'');
        }
        String folded = ICUFoldingFilter.NORMALIZER.normalize(plain);
        tokens.ofTyped(partsAtUnderscores ? folded.replace('_', ' ') : folded, sink);
    }
}
