package io.colql.internal.storage;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One column of a store. It does not know which rows exist: its readers take that from the store. */
public final class ColumnData {
    private final Encoding encoding;
    private final Directory<Page> pages;
    private final @Nullable Dictionary dictionary;

    ColumnData(Encoding encoding, Directory<Page> pages, @Nullable Dictionary dictionary) {
        this.encoding = encoding;
        this.pages = pages;
        this.dictionary = dictionary;
    }

    public static ColumnData empty(Encoding encoding) {
        return new ColumnData(encoding, new Directory<>(), encoding == Encoding.INTERNED ? Dictionary.empty() : null);
    }

    public Encoding encoding() {
        return encoding;
    }

    public boolean isInterned() {
        return dictionary != null;
    }

    /** Returns the dictionary of an {@linkplain #isInterned() interned} column. */
    public Dictionary dictionary() {
        return Objects.requireNonNull(dictionary);
    }

    public ColumnData withDictionary(Dictionary replacement) {
        return new ColumnData(encoding, pages, replacement);
    }

    public Page page(int index) {
        return pages.get(index);
    }

    public Page pageOf(int row) {
        return pages.get(Layout.pageOf(row));
    }

    public boolean isNull(int row) {
        return pageOf(row).isNull(Layout.offsetOf(row));
    }

    public long cell(int row) {
        return pageOf(row).cell(Layout.offsetOf(row));
    }

    /** Returns the row's <b>key</b>: its cell, made the same for all values that are equal. */
    public long key(int row) {
        return keyOf(cell(row));
    }

    public long keyOf(long cell) {
        return encoding == Encoding.FLOATING && cell == -1 ? 0 : cell;
    }

    /** Turns the first {@code count} cells into keys. */
    public void toKeys(long[] cells, int count) {
        if (encoding == Encoding.FLOATING) {
            for (int i = 0; i < count; i++) {
                if (cells[i] == -1) {
                    cells[i] = 0;
                }
            }
        }
    }

    /** Compares the values that two keys stand for. */
    public int compare(long left, long right) {
        return dictionary == null ? Long.compare(left, right) : dictionary.compare((int) left, (int) right);
    }

    Directory<Page> pages() {
        return pages;
    }

    public long bytes(int pageCount) {
        long bytes = pages.bytes() + (dictionary == null ? 0 : dictionary.bytes());
        for (int index = 0; index < pageCount; index++) {
            bytes += page(index).bytes();
        }
        return bytes;
    }

    /** Returns the bytes of those of the first {@code pageCount} pages that a later state has replaced. */
    public long bytesReplacedIn(ColumnData later, int pageCount) {
        long bytes = 0;
        for (int index = 0; index < pageCount; index++) {
            bytes += page(index).words() == later.page(index).words()
                    ? 0
                    : page(index).bytes();
        }
        return bytes;
    }
}
