package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.GrowingPool;
import io.colql.internal.type.Codec;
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
                TextBuffer edited = buffers.get();
                edited.size = 0;
                edit.append(bytes, from, to, edited);
                return test.test(edited.bytes, 0, edited.size);
            }

            @Override
            public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
                if (ends[first + count - 1] - from > EditedCells.BATCH_BYTES) {
                    return BytesPredicate.super.testAdjacent(bytes, from, ends, first, count, shared);
                }
                TextBuffer edited = buffers.get();
                edited.size = 0;
                int[] editedEnds = new int[count];
                for (int i = 0; i < count; from = ends[first + i++]) {
                    edit.append(bytes, from, ends[first + i], edited);
                    editedEnds[i] = edited.size;
                }
                return test.testAdjacent(edited.bytes, 0, editedEnds, 0, count, 0);
            }
        };
    }

    /** Returns whether it has so many different values that each is best made for its own row. */
    public boolean seldomRepeats(Evaluator evaluator) {
        return !CodeMemo.isWorthIt(EditedCells.combinationsOf(openInputs(evaluator)), evaluator);
    }

    /** Returns the outcome of a test as a boolean for each row, for which no pool of the texts is built. */
    public Operand outcomeOf(BytesPredicate test) {
        return new Formula(null, name(), ColumnType.BOOLEAN, inputs(), List.of(edit, test)) {
            @Override
            public CellSource open(Evaluator evaluator) {
                return new Outcomes(codec(), openInputs(evaluator), edit, test);
            }
        };
    }

    private static final class Outcomes extends StrictCells {
        private final BytesPredicate test;
        private final PerThread<TextJoiner> joiners;

        Outcomes(Codec codec, CellSource[] texts, TextEdit edit, BytesPredicate test) {
            super(codec, null, texts);
            this.test = test;
            this.joiners = new PerThread<>(() -> new TextJoiner(texts, edit));
        }

        @Override
        protected void read(Frame frame, CellVector out) {
            long[][] codes = readInputs(frame, out);
            TextJoiner joiner = joiners.get();
            int[] ends = new int[Long.SIZE];
            // Texts that lie side by side can be screened together.
            for (int from = 0, count; from < frame.size(); from += count) {
                joiner.text.size = 0;
                int most = Math.min(Long.SIZE, frame.size() - from);
                for (count = 0; count < most && joiner.text.size <= EditedCells.BATCH_BYTES; count++) {
                    if (!out.isNull(from + count)) {
                        joiner.append(codes, from + count);
                    }
                    ends[count] = joiner.text.size;
                }
                long passed = test.testAdjacent(joiner.text.bytes, 0, ends, 0, count, 0);
                for (int i = 0; i < count; i++) {
                    out.cells()[from + i] = (passed >>> i) & 1;
                }
            }
        }

        @Override
        public long cell(int row) {
            long[][] codes = readInputs(row);
            if (codes == null) {
                return 0;
            }
            TextJoiner joiner = joiners.get();
            joiner.text.size = 0;
            joiner.append(codes, 0);
            return test.test(joiner.text.bytes, 0, joiner.text.size) ? 1 : 0;
        }

        @Override
        public Extent extent(int page) {
            return between(page, 0, 1);
        }
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        CellSource[] sources = openInputs(evaluator);
        GrowingPool pool = new GrowingPool(EditedCells.mostValues(sources, evaluator), evaluator.allowance());
        return new EditedCells(codec(), sources, edit, pool, evaluator);
    }
}
