package io.colql.internal.language;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.io.IOException;
import java.lang.reflect.Constructor;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.jspecify.annotations.Nullable;

/** The tokens of a Lucene analyzer, as they are. */
record AnalyzedWords(Analyzer analyzer, @Nullable String table, String column) implements Words {
    static Words of(Object given, String table, String column) {
        Exception failure = null;
        try {
            if ((given instanceof Class<?> type ? instantiate(type) : given) instanceof Analyzer analyzer) {
                return new AnalyzedWords(analyzer, table, column);
            }
        } catch (ReflectiveOperationException thrown) {
            failure = thrown;
        }
        String detail = "expected a Lucene Analyzer, or its class with a constructor without parameters, got "
                + (given instanceof Class<?> type ? type : given.getClass()).getName();
        throw new ColqlException(ErrorCode.INVALID_SCHEMA, table, column, detail, failure);
    }

    private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.trySetAccessible();
        return Analyzer.class.isAssignableFrom(type) ? constructor.newInstance() : type;
    }

    @Override
    public void ofStored(String text, Sink sink) {
        try (TokenStream tokens = analyzer.tokenStream(column, text)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            PositionIncrementAttribute step = tokens.addAttribute(PositionIncrementAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                if (term.length() > 0) {
                    sink.add(term.buffer(), 0, term.length(), step.getPositionIncrement() == 0);
                }
            }
            tokens.end();
        } catch (IOException | RuntimeException failure) {
            // Its message may quote a row, and ours goes into diagnostics.
            String detail = "the analyzer threw " + failure.getClass().getSimpleName();
            throw new ColqlException(ErrorCode.TYPE_MISMATCH, table, column, detail, failure);
        }
    }

    @Override
    public void ofTyped(String text, Sink sink) {
        ofStored(text, sink);
    }
}
