package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import io.colql.internal.util.CaseFolding;
import io.colql.internal.util.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The number of a text's code points. */
public record TextLength() implements Call {
    @Override
    public String function() {
        return "length";
    }

    @Override
    public Operand on(String table, String name, List<Operand> inputs) {
        Operand text = Widened.text(table, inputs.get(0), function());
        return new Formula(table, name, ColumnType.INT32, List.of(text), List.of()) {
            @Override
            public CellSource open(Evaluator evaluator) {
                return new Cells(codec(), openInputs(evaluator), evaluator);
            }
        };
    }

    private static long count(byte[] bytes, int from, int to, int unused) {
        int points = to - from;
        int at = from;
        for (; at < to && at + Long.BYTES <= bytes.length; at += Long.BYTES) {
            long word = (long) TextBuffer.WORDS.get(bytes, at);
            long wanted = to - at < Long.BYTES ? TextBuffer.TOPS & ~(-1L << (Byte.SIZE * (to - at))) : TextBuffer.TOPS;
            // The bytes that continue a code point begin with the bits 10.
            points -= Long.bitCount(word & ~(word << 1) & wanted);
        }
        for (; at < to; at++) {
            points -= CaseFolding.continues(bytes[at]) ? 1 : 0;
        }
        return points;
    }

    private static final class Cells extends StrictCells {
        private final ValuePool pool;
        private final @Nullable CodeMemo memo;

        Cells(Codec codec, CellSource[] text, Evaluator evaluator) {
            super(codec, null, text);
            this.pool = text[0].pool();
            int codes = pool.size();
            this.memo = CodeMemo.isWorthIt(codes, evaluator) ? new CodeMemo(codes, evaluator.allowance()) : null;
        }

        private int lengthOf(int code) {
            int length = pool.asciiLengthOf(code);
            return length >= 0 ? length : counted(code);
        }

        private int counted(int code) {
            int length = memo == null ? -1 : memo.get(code);
            if (length < 0) {
                length = (int) pool.apply(code, TextLength::count, 0);
                if (memo != null) {
                    memo.put(code, length);
                }
            }
            return length;
        }

        @Override
        protected void read(Frame frame, CellVector out) {
            long[] codes = readInputs(frame, out)[0];
            long[] lengths = out.cells();
            boolean hasNulls = out.hasNulls();
            for (int i = 0, count = frame.size(); i < count; i++) {
                lengths[i] = hasNulls && out.isNull(i) ? 0 : lengthOf((int) codes[i]);
            }
        }

        @Override
        public long cell(int row) {
            return isNull(row) ? 0 : lengthOf((int) inputs[0].cell(row));
        }

        @Override
        public Extent extent(int page) {
            return between(page, 0, Limits.CELL_BYTES);
        }
    }
}
