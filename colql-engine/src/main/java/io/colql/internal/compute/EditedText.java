package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.GrowingPool;
import io.colql.internal.util.PerThread;
import java.util.List;

/** The results of an edit of one or more strings, one after the other. */
public final class EditedText extends Formula {
    private final TextEdit edit;

    EditedText(String table, String name, TextEdit edit, List<Operand> inputs) {
        super(table, name, ColumnType.STRING, inputs, List.of(edit));
        this.edit = edit;
    }

    /** Returns a test of its only input that holds where another holds of the result. */
    public BytesPredicate before(BytesPredicate test) {
        PerThread<TextBuffer> buffers = new PerThread<>(TextBuffer::new);
        return new BytesPredicate() {
            @Override
            public boolean test(byte[] bytes, int from, int to) {
                return passes(bytes, from, to, buffers.get());
            }

            @Override
            public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
                TextBuffer buffer = buffers.get();
                long found = 0;
                for (int i = 0; i < count; from = ends[first + i++]) {
                    found |= (passes(bytes, from, ends[first + i], buffer) ? 1L : 0) << i;
                }
                return found;
            }

            private boolean passes(byte[] bytes, int from, int to, TextBuffer buffer) {
                buffer.size = 0;
                edit.append(bytes, from, to, buffer);
                return test.test(buffer.bytes, 0, buffer.size);
            }
        };
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        CellSource[] sources = openInputs(evaluator);
        GrowingPool pool = new GrowingPool(EditedCells.mostValues(sources, evaluator), evaluator.allowance());
        return new EditedCells(codec(), sources, edit, pool, evaluator);
    }
}
