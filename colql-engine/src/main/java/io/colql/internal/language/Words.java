package io.colql.internal.language;

import org.jspecify.annotations.Nullable;

/** Cuts a column's text into the words that a search compares. Thread-safe. */
public interface Words {
    /** Takes words. The array is reused for the next one. */
    interface Sink {
        /** Takes a word. A variant stands in the place of the word before it, as a synonym does. */
        void add(char[] chars, int from, int to, boolean variant);
    }

    /** Returns the words of any language, without their case and accents; or fails with {@code MISSING_LIBRARY}. */
    static Words standard(@Nullable String table, @Nullable String column) {
        Library.LUCENE.require(table, column);
        return StandardWords.INSTANCE;
    }

    /** Returns the standard words for a closed set's names, in which an underscore stands for a space. */
    static Words ofNames(@Nullable String table, @Nullable String column) {
        Library.LUCENE.require(table, column);
        return StandardWords.OF_NAMES;
    }

    /** Returns the words of a Lucene analyzer, which is given as an instance or as a class. */
    static Words of(Object analyzer, String table, String column) {
        Library.LUCENE.require(table, column);
        return AnalyzedWords.of(analyzer, table, column);
    }

    /** Passes on the words that a row with this text is found by. */
    void ofStored(String text, Sink sink);

    /** Passes on the words that a user's text asks for. */
    void ofTyped(String text, Sink sink);
}
