package io.colql.internal.language;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import org.jspecify.annotations.Nullable;

/** An optional library. */
public enum Library {
    LUCENE(
            "org.apache.lucene.analysis.icu.ICUFoldingFilter",
            "Word search",
            "org.apache.lucene:lucene-analysis-icu",
            "9.12 on Java 17, or 10 from Java 21"),
    ICU("com.ibm.icu.text.Collator", "Alphabetical order", "com.ibm.icu:icu4j", "74 or later");

    private final boolean present;
    private final String remedy;

    Library(String witness, String feature, String artifact, String versions) {
        this.present = Library.class.getClassLoader().getResource(witness.replace('.', '/') + ".class") != null;
        this.remedy =
                feature + " needs a library that is missing; add the dependency " + artifact + ", version " + versions;
    }

    /** Fails with {@code MISSING_LIBRARY} unless the application has it. */
    public void require(@Nullable String table, @Nullable String column) {
        if (!present) {
            throw new ColqlException(ErrorCode.MISSING_LIBRARY, table, column, remedy, null);
        }
    }
}
