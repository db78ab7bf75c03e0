package io.colql.internal.csv;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the words in a cell mean, in the languages that spreadsheets speak. */
final class Words {
    /** Pairs of false and true. The first four mean nothing else; they are how spreadsheets save booleans. */
    private static final List<String> BOOLEANS =
            List.of("false true falsch wahr faux vrai falso verdadero no yes n y f t off on 0 1".split(" "));

    private static final int UNMISTAKABLE = 0xFF;
    private static final int MAX_LABEL_CHARS = 100;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{M}∑]+");

    private static final Set<String> TOTALS = words("""
            total totals totale totali totales totais totaux totaal totalt subtotal subtotals subtotale subtotaal
            grandtotal sum sums summe summen summa suma som somme somma soma gesamt insgesamt zusammen ergebnis
            gesamtsumme zwischensumme endsumme gesamtbetrag gesamtergebnis teilergebnis delsumma totalsumma overall all
            alle combined balance saldo ensemble alt ialt samlet razem ogółem łącznie celkem součet spolu összesen
            végösszeg yhteensä kokku kopā viso toplam ukupno skupaj итог итого всего сумма разом всього общо укупно
            σύνολο jumlah tổng รวม कुल योग مجموع المجموع إجمالي الإجمالي جمع סהכ σ ∑ 計 计 合計 合计 総計 總計 总计
            小計 小计 総合計 계 합계 총계 소계""");
    private static final Set<String> AVERAGES =
            words("average avg mean durchschnitt mittelwert moyenne media média promedio gemiddelde среднее 平均 평균 ø");
    private static final Set<String> LABEL_PARTS =
            words("grand sub sous general général min minimum max maximum median count");
    private static final String NOTES = "sources?|notes?|quellen?|hinweis|anmerkung|stand|fuente|fonte|nota|bron|źródło"
            + "|källa|источник|примечание|出典|来源|注|generated|exported|printed|created|prepared|updated|erstellt|copyright";

    private static final Pattern NOTE_LABEL = pattern("(?:" + NOTES + ")(?: [^:]{0,20})?[:：]|[^:]{1,40}:$");
    private static final Pattern NOTE_MARK =
            pattern("[*†‡©※¹²³]|#+ |//|--|==|```|[(\\[]?\\w[)\\]] |\\(?\\d+ (?:rows?|records?)" + "|(?:" + NOTES
                    + "|end of|page \\d+)\\b");
    private static final Pattern NAME = pattern(
            "(?!(?:n/?a|n\\.a\\.|nan|null|none|nil|unknown|missing|tbd|inf|infinity)$)" + "[(\\[°%\\p{Sc}\\p{L}]\\D*");

    private Words() {}

    private static Set<String> words(String text) {
        String plain = text.toLowerCase(Locale.ROOT).replace("\"", "").replace("״", "");
        return BETWEEN_WORDS
                .splitAsStream(plain)
                .filter(word -> !word.isEmpty())
                .collect(Collectors.toSet());
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    /** Returns the number of a spelling of a boolean, in any case: odd for true, even for false, and else -1. */
    static int booleanWord(String text) {
        return BOOLEANS.indexOf(text.toLowerCase(Locale.ROOT));
    }

    static @Nullable Boolean toBoolean(String text) {
        int word = booleanWord(text);
        return word < 0 ? null : word % 2 == 1;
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

    /** Returns whether the text is a number or a date. €000 and EUR 2024 are rather the names of columns. */
    static boolean isValue(String text) {
        Numeral number = Numeral.parse(text, '.');
        number = number != null ? number : Numeral.parse(text, ',');
        return number != null
                ? number.form().currency().isEmpty() || !text.matches("\\D*(?:000|(?:19|20)\\d\\d)\\D*")
                : Moment.parse(text, true) != null;
    }

    /** Returns whether the text could name a column or its unit, unlike a code or a word for a missing value. */
    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    static boolean mentionsTotal(String text) {
        return text.length() <= MAX_LABEL_CHARS && !Collections.disjoint(TOTALS, words(text));
    }

    static boolean mentionsAverage(String text) {
        return text.length() <= MAX_LABEL_CHARS && !Collections.disjoint(AVERAGES, words(text));
    }

    /** Returns whether the text names a total or another statistic, and says nothing else. */
    static boolean isBareLabel(String text) {
        Set<String> words = words(text);
        return !words.isEmpty()
                && words.stream()
                        .allMatch(
                                word -> TOTALS.contains(word) || AVERAGES.contains(word) || LABEL_PARTS.contains(word));
    }

    /** Returns how surely the text starts a note: 2 for "Source:", 1 for an asterisk or the like, or else 0. */
    static int noteSigns(String text) {
        return NOTE_LABEL.matcher(text).lookingAt()
                ? 2
                : NOTE_MARK.matcher(text).lookingAt() ? 1 : 0;
    }
}
