package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Limits;
import java.util.List;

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
                return new Cells(codec(), openInputs(evaluator), evaluator.allowance());
            }
        };
    }

    private static long count(byte[] bytes, int from, int to, int unused) {
        int points = to - from;
        for (int at = from; at < to; at++) {
            // The bytes that continue a code point are those below -64.
            points += (bytes[at] + 64) >> 31;
        }
        return points;
    }

    private static final class Cells extends StrictCells {
        private final CodeMemo memo;

        Cells(Codec codec, CellSource[] text, Allowance allowance) {
            super(codec, null, text);
            this.memo = new CodeMemo(text[0].pool().size(), allowance);
        }

        private int lengthOf(int code) {
            int length = memo.get(code);
            if (length < 0) {
                length = (int) inputs[0].pool().apply(code, TextLength::count, 0);
                memo.put(code, length);
            }
            return length;
        }

        @Override
        protected void read(Frame frame, CellVector out) {
            long[] codes = readInputs(frame, out)[0];
            for (int i = 0; i < frame.size(); i++) {
                out.cells()[i] = out.isNull(i) ? 0 : lengthOf((int) codes[i]);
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
