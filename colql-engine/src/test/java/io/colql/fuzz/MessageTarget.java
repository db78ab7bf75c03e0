package io.colql.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.Row;
import io.colql.feed.FeedException;
import io.colql.internal.kafka.Decoding;
import io.colql.internal.table.Invariants;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Kafka messages, each on a line: its key, a tab and its value. Quotes are written as {@code '} in the seeds. */
enum MessageTarget implements FuzzTarget {
    JSON_MESSAGE {
        @Override
        Stream<String> texts() {
            return Stream.of(
                    "1\t{'id':1,'text':'a','at':1717165800.123,'local':[2024,5,31,14,30],'day':[2024,2,29]}\n1\tnull",
                    "{'id':2}\t{'price':'7.50','lasts':90.5,'opens':[6,30],'tags':['a'],'flag':1}\n{'id':2}\tnull",
                    "'3'\t{'id':3,'zoned':'2024-05-31T14:30+02:00','mood':'OK','ids':[1,2],'real':0.1}\n'3'\tnull");
        }
    },

    DEBEZIUM_EVENT {
        private static final String KEY =
                "{'schema':{'type':'struct','fields':[{'type':'int32','field':'id'}]},'payload':{'id':1}}";

        @Override
        Stream<String> texts() {
            String times = "'type':'int64','name':'io.debezium.time.";
            String texts = "'type':'string','name':'io.debezium.time.";
            return Stream.of(
                    created(
                            "price",
                            "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}",
                            "'+DE='"),
                    created(
                            "price",
                            "'type':'struct','name':'io.debezium.data.VariableScaleDecimal'",
                            "{'scale':1,'value':'Dw=='}"),
                    created(
                            "bits",
                            "'type':'bytes','name':'io.debezium.data.Bits','parameters':{'length':'8'}",
                            "'BQ=='"),
                    created("day", times + "Date'", "20635"),
                    created("day", times + "Year'", "2026"),
                    created("day", texts + "IsoDate'", "'2026-07-01Z'"),
                    created("local", times + "MicroTimestamp'", "1782907200123456"),
                    created("local", texts + "IsoTimestamp'", "'2026-07-01T12:00:00Z'"),
                    created("at", texts + "ZonedTimestamp'", "'2026-07-01T10:00:00.123456Z'"),
                    created("at", "'type':'int64','name':'org.apache.kafka.connect.data.Timestamp'", "1782907200123"),
                    created("opens", times + "MicroTime'", "36930500000"),
                    created("lasts", times + "MicroDuration'", "3906500000"),
                    created("lasts", texts + "Interval'", "'P0Y0M3DT4H5M6.5S'"),
                    created("tags", "'type':'array','items':{'type':'string'}", "['a','b c']"),
                    created("text", "'type':'string'", "'a'")
                            + "\n{'id':1}\t{'op':'u','before':null,'after':{'id':1,'text':'__debezium_unavailable_value'}}"
                            + "\n{'id':1}\t{'op':'d','before':{'id':1}}\nnull\t{'op':'t','source':{}}",
                    KEY + "\t{'id':1,'__deleted':'true'}\n" + KEY + "\tnull");
        }

        private static String created(String column, String type, String value) {
            return KEY + "\t{'schema':{'type':'struct','fields':[{'type':'struct','field':'after','fields':["
                    + "{'type':'int32','field':'id'},{" + type + ",'field':'" + column + "'}]}]},"
                    + "'payload':{'op':'c','after':{'id':1,'" + column + "':" + value + "}}}";
        }
    };

    private static final Logger LOG = Logger.getLogger("io.colql");

    abstract Stream<String> texts();

    @Override
    public List<byte[]> seeds() {
        return texts().map(text -> text.replace('\'', '"').getBytes(UTF_8)).toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        List<String[]> messages = new String(input, UTF_8)
                .lines()
                .map(line -> line.split("\t", 2))
                .toList();
        ColTable<Row> table = Decoding.table(TextTarget.COLUMNS);
        Level level = LOG.getLevel();
        LOG.setLevel(Level.OFF); // Each refusal is logged.
        try {
            Decoding.apply(
                    table,
                    this == DEBEZIUM_EVENT,
                    messages.stream()
                            .map(parts -> Decoding.message(parts[0], parts[parts.length - 1]))
                            .toList());
            return true;
        } catch (FeedException refused) {
            // A feed wraps whatever was thrown, also what no parser meant to throw.
            if (refused.getCause() != null && !(refused.getCause() instanceof ColqlException)) {
                throw new AssertionError("refused without a reason", refused.getCause());
            }
            return false;
        } finally {
            LOG.setLevel(level);
            Invariants.check(table);
        }
    }
}
