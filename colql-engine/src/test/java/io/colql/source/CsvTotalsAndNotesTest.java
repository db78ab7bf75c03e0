package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.csv;
import static io.colql.source.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows below the header that are no data. In these files a slash ends a line, and {@code >} marks such a row. */
class CsvTotalsAndNotesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Total",
                "TOTAL:",
                "Grand Total",
                "Sub-total",
                "Sum",
                "Summe",
                "Gesamtergebnis",
                "Zwischensumme",
                "Monatssumme",
                "Gesamtpreis",
                "合計金額",
                "Tot.",
                "Insgesamt",
                "Total général",
                "Totale",
                "Totaal",
                "Totalt",
                "Suma",
                "Razem",
                "Celkem",
                "Yhteensä",
                "I alt",
                "Összesen",
                "Toplam",
                "Итого",
                "ΣΎΝΟΛΟ",
                "合計",
                "总计",
                "합계",
                "المجموع",
                "All items",
                "Total (2 items)",
                "** Total **",
                "Σ",
                ""
            })
    void aTotalIsKnownByItsLabelAndItsSum(String label) {
        assertAsides("item,amount/tea,1.5/salt,2.5/>" + label + ",4.0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "item;amount/tea;1.000,5/salt;2,5/>Summe;1.003,0",
                "item,amount/tea,$1.50/salt,$2.50/>Total,$4.00",
                "item,amount/tea,5/salt,-5/>Total,0",
                "item,amount/tea,5/>Total,5",
                "amount,item/1.5,tea/2.5,salt/>4.0,Total",
                "item,share/a,33.3/b,33.3/c,33.3/>Total,100.0",
                "item,year,count,price/tea,2024,3,1.5/salt,2024,4,2.5/>Total,2024,7,2.07",
                "id,item,amount/1,tea,1.5/2,salt,2.5/>,Total,4",
                "id,item,amount/1,tea,1.5/2,salt,2.5/>Yekun,,4.0",
                "day,amount/2024-01-01,1.5/2024-01-02,2.5/>Total,4.7",
                "item,kind,amount/tea,a,10/salt,b,20/>Total,,35",
                "item,amount/tea,1.25/salt,2.5/rice,3.1/>Yekun,6.85",
                "amount/1.5/2.5/>Total: 4.0",
                "name,city/Ann,Rome/Bo,Oslo/>Total,2",
                "item,amount/>Total,4.0/tea,1.5/salt,2.5",
                "item,amount/tea,1.5/salt,2.5/>Total,4.0/>Average,2.0/>Max,2.5",
                "item,amount/tea,1/salt,2/>Subtotal,3/rice,4/oil,5/>Subtotal,9/>Total,12",
                "kind,item,n/a,x,1/>a Total,,1//b,y,4/b,z,5/>b Total,,9//c,w,2",
                "item,amount/Total,7/Shell,2/Colgate Total,4/>Total,13",
                "item,amount/tea,1.5/salt,2.5//>Total,4.0//>Prices include tax,",
                "item,n/>Total,9/>Fruit total,4/apple,1.5/pear,2.5/>Veg total,5/leek,2/kale,3",
                "item,amount/tea,1.5/salt,2.5/>Total,=SUM(B2:B3)",
                "item,amount/>----,----/tea,1.5/salt,2.5/>----,----/>Total,4.0",
                "item,amount/tea,1.5/salt,2.5/>All prices in EUR,",
                "item,amount/tea,1.5/salt,2.5//>Rows,2",
                "town,people/>,-/A,1234/B,980",
                "item,amount/tea,1.5/salt,2.5/>Average,2.0",
                "id,item/1,tea/,/>Source: shop,",
                "id,item/1,tea//>Source: shop",
                "id,item/1,tea/>Source:,shop",
                "id,item/1,tea/2,salt//>Printed on Monday, by the shop, for you/>Page 1 of 1",
                "id,item/1,tea/2,salt/>Confidential,",
                "id,item/1,tea/2,salt/>(2 rows)",
                "item;amount/tea;1/salt;5/>* vorläufig;/>Quelle: Laden;",
                "item,amount/tea,1/salt,5/>1) Estimated,",
                "item,amount/tea,1/salt,5/>Exported:,2025-01-27",
                "name,city/Ann,Rome/Bo,Oslo//>Figures are provisional,",
                "id,item/1,tea/># checked so far/2,salt",
                "id,item/1,tea/>id,item/2,salt",
                "id,item,weight/>,,kg/1,tea,1.5/2,salt,2.5"
            })
    void areRefusedUntilTheSettingLeavesThemOut(String lines) {
        assertAsides(lines);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "company,revenue/Shell,10/BP,20/Total,15",
                "company,revenue/Total,15/Shell,10/BP,20",
                "company,revenue/Shell,10/Total,25/BP,20",
                "company,revenue/Total,15",
                "company,country,revenue/Shell,NL,10/BP,UK,20/Total,,7",
                "company,year,revenue/Shell,2024,10/Total,2024,15",
                "rank,company,revenue/1,Shell,10/2,BP,20/3,Total,15",
                "rank,company,country/1,Shell,NL/2,BP,UK/3,Total,FR",
                "id,item/1,tea/3,salt/4,",
                "company,country/Shell,NL/Total,FR",
                "film,stars/Alien,5/Total Recall,5",
                "item,amount/tea,1.5/salt,2.5/rice,4.0",
                "item,n/a,100/b,200/c,300/d,600",
                "item,n/a,1/b,2/,3",
                "name,phone/Ann,1/Max,",
                "name,age/Ann,1//Bo,2",
                "code,name/369,x/04G,",
                "film,year/Up,2009/Alien: Covenant,",
                "film,year/Up,2009/The Big Lebowski,",
                "channel,year,n/Print,2024,10/TV,2024,30/Media,2024,7",
                "name,rank,scope/a,1,own/b,2,team/c,3,all",
                "key,value/Name:,Ann/Town:,Rome",
                "colour,name/red,a/#fff,b",
                "text/hello/Note: call back",
                "user,limit/a,5/b,all",
                "a,b/NA,NA/1,2"
            })
    void dataIsNeverTakenForThem(String lines) {
        Csv file = csv(lines.replace('/', '\n'));
        int rows = lines.split("/+", -1).length - 1;
        assertThat(file.toTable().size()).isEqualTo(rows);
        assertThat(file.skipTotalsAndNotes(true).toTable().size()).isEqualTo(rows);
    }

    @Test
    void aRowThatAddsUpByChanceCanBeKept() {
        Csv file = csv("company,revenue\nShell,10\nBP,20\nTotal,30\n");
        assertThat(column(file.skipTotalsAndNotes(false), "company")).containsExactly("Shell", "BP", "Total");
    }

    @Test
    void aRowThatIsCutShortIsNoNote() {
        Csv file = csv("name,town,n\nAnn,Rome,1\nBo,Os").skipTotalsAndNotes(true);
        assertRefused(file::toTable, ErrorCode.INVALID_SOURCE, "line 3", "cut short");
    }

    @Test
    void aFaultAboveATotalIsNamedFirst() {
        Csv file = csv("item,n\na,1\nb,x\nc,5\nTotal,6\n").columns(schema("item string", "n int32"));
        assertRefused(file::toTable, ErrorCode.TYPE_MISMATCH, "line 3");
    }

    @Test
    void aLongFileIsSearchedToItsEnd() {
        int[] amounts = new Random(3).ints(1000, 1, 1000).toArray();
        String rows = Arrays.stream(amounts).mapToObj(n -> "some item," + n).collect(Collectors.joining("/"));
        int sum = Arrays.stream(amounts).sum();
        assertAsides("item,n/" + rows + "/>Total," + sum);
        assertAsides("item,n/" + rows + "/>Yekun," + sum);
        assertAsides("item,n/>Total," + sum + "/" + rows);
        assertAsides("item,n/" + rows + "/>item,n/" + rows);
        assertAsides("item,n/" + rows + "/>* draft,");
    }

    @Test
    void labelsAllOverALongFileAreData() {
        Random random = new Random(5);
        List<String> names = List.of("Shell", "BP", "Eni", "Total", "Average", "Colgate Total");
        StringBuilder text = new StringBuilder("name,n\n");
        for (int row = 0; row < 3000; row++) {
            text.append(names.get(random.nextInt(names.size())) + "," + (1 + random.nextInt(100)) + "\n");
        }
        assertThat(csv(text.toString()).skipTotalsAndNotes(true).toTable().size())
                .isEqualTo(3000);
    }

    private static void assertAsides(String marked) {
        Csv file = csv(marked.replace(">", "").replace('/', '\n'));
        ColTable<Row> clean =
                csv(marked.replaceAll("/>[^/]*", "").replace('/', '\n')).toTable();
        int line = marked.substring(0, marked.indexOf('>')).split("/", -1).length;
        for (Csv source : List.of(file, file.columns(clean.schema()))) {
            assertRefused(source::toTable, ErrorCode.INVALID_SOURCE, "line " + line + ":", "skipTotalsAndNotes");
            ColTable<Row> table = source.skipTotalsAndNotes(true).toTable();
            assertThat(table.schema()).isEqualTo(clean.schema());
            assertThat(table.query().list()).isEqualTo(clean.query().list());
        }
    }
}
