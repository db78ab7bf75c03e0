package io.colql.internal.csv;

import io.colql.internal.load.Converter;
import io.colql.internal.load.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the words in a cell mean, in the languages that spreadsheets speak. */
final class Words {
    /** The bits of the {@linkplain Converter#booleanWord words} that mean nothing but false or true. */
    private static final int UNMISTAKABLE = 0xFF;

    private static final int MAX_LABEL_CHARS = 100;

    private static final Set<String> TOTALS = Set.copyOf(words("""
            tot ttl totaux totais sum sums summa suma som somme somma soma overall all alle combined together balance
            zusammen ensemble alt ialt samlet razem ogółem łącznie celkem součet spolu yhteensä kokku
            kopā viso ukupno skupaj всего сумма разом всього общо укупно σύνολο jumlah tổng कुल योग جمع σ 計 计 계"""));

    /** Totals that are often part of a longer word. */
    private static final List<String> TOTAL_STEMS = words("""
            total totaal gesamt summe ergebnis saldo összes toplam итог รวม مجموع جمالي 合計 合计 総計 總計 总计 小計 小计
            합계 총계 소계""");

    private static final Set<String> AVERAGES = Set.copyOf(
            words("average avg mean durchschnitt mittelwert moyenne media média promedio gemiddelde среднее 平均 평균 ø"));
    private static final Set<String> LABEL_PARTS =
            Set.copyOf(words("grand sub sous general général min minimum max maximum median count"));
    private static final String NOTES = "sources?|notes?|quellen?|hinweis|anmerkung|stand|fuente|fonte|nota|bron|źródło"
            + "|källa|источник|примечание|出典|来源|注|generated|exported|printed|created|prepared|updated|erstellt|copyright";

    private static final Pattern NOTE_LABEL = pattern("(?:" + NOTES + ")(?: [^:]{0,20})?[:：]|[^:]{1,40}:$");
    private static final Pattern NOTE_MARK =
            pattern("[*†‡©※¹²³]|#+ |//|--|==|```|[(\\[]?\\w[)\\]] |\\(?\\d+ (?:rows?|records?)|(?:" + NOTES
                    + "|end of|rows|records|count|page \\d+)\\b");
    private static final Pattern NAME = pattern(
            "(?!(?:n/?a|n\\.a\\.|nan|null|none|nil|unknown|missing|tbd|inf|infinity)$)[(\\[°%\\p{Sc}\\p{L}]\\D*");

    private Words() {}

    private static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || !Character.isAlphabetic(text.charAt(i))) {
                if (i > start) {
                    words.add(text.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = i + 1;
            }
        }
        return words;
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    /**
     * Returns whether a column with these words, one bit each, is boolean. Most words prove it only beside their
     * opposite, since NO alone may be Norway and F a sex.
     */
    static boolean proveBoolean(int words) {
        int lowest = Integer.numberOfTrailingZeros(words);
        return (words & ~UNMISTAKABLE) == 0 || (lowest % 2 == 0 && words == 0b11 << lowest);
    }

    static @Nullable UUID toUuid(String text) {
        try {
            // The JDK also takes 1-1-1-1-1.
            UUID uuid = UUID.fromString(text);
            return uuid.toString().equalsIgnoreCase(text) ? uuid : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Returns whether the text is a number or a date. €000 and TOP 10 are rather the names of columns. */
    static boolean isValue(String text) {
        Numeral number = Numeral.parse(text, '.');
        number = number != null ? number : Numeral.parse(text, ',');
        if (number == null) {
            return Moment.parse(text, true) != null;
        }
        return number.form().currency().isEmpty() || number.form().fractional();
    }

    /** Returns whether the text could name a column or its unit, unlike a code or a word for a missing value. */
    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    private static boolean isTotal(String word) {
        for (String stem : TOTAL_STEMS) {
            if (word.length() >= stem.length() && word.contains(stem)) {
                return !word.contains("summer");
            }
        }
        return TOTALS.contains(word);
    }

    /** Returns whether a word of the text stands for a total or an average. */
    static boolean isLabel(String text) {
        for (String word : text.length() > MAX_LABEL_CHARS ? List.<String>of() : words(text)) {
            if (isTotal(word) || AVERAGES.contains(word)) {
                return true;
            }
        }
        return text.equals("∑") || text.equals("סה\"כ");
    }

    static boolean mentionsAverage(String text) {
        return words(text).stream().anyMatch(AVERAGES::contains);
    }

    /** Returns whether the text names a total or another statistic, and says nothing else. */
    static boolean isBareLabel(String text) {
        List<String> words = words(text);
        return !words.isEmpty() && words.stream().allMatch(word -> isLabel(word) || LABEL_PARTS.contains(word));
    }

    /** Returns how surely the text starts a note: 2 for "Source:", 1 for an asterisk or the like, or else 0. */
    static int noteSigns(String text) {
        boolean label = NOTE_LABEL.matcher(text).lookingAt();
        return label ? 2 : NOTE_MARK.matcher(text).lookingAt() ? 1 : 0;
    }
}
