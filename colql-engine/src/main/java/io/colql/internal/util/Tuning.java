package io.colql.internal.util;

/**
 * The sizes and thresholds that small data would never reach. Each has a second, tiny value, with which tests of a few
 * hundred rows meet every edge. They are constants to the JIT compiler either way.
 */
public final class Tuning {
    private static final boolean TINY = Boolean.getBoolean("colql.internal.tiny");

    /** A page has two to this power of rows. */
    public static final int PAGE_SHIFT = TINY ? 6 : 12;

    /** The pages of a segment, which is the unit of a parallel scan. */
    public static final int SEGMENT_PAGES = TINY ? 4 : 32;

    /** A chunk of a column's directory has two to this power of pages. */
    public static final int DIRECTORY_CHUNK_SHIFT = TINY ? 2 : 6;

    /** A page keeps so many updated cells beside shared words before it gets words of its own. */
    public static final int OVERRIDDEN_CELLS = TINY ? 3 : 32;

    /** A pool's block has two to this power of values: so few that the largest cells still fit one array. */
    public static final int POOL_BLOCK_SHIFT = TINY ? 2 : 7;

    /** A pool of fewer bytes is not worth sweeping. */
    public static final int SMALL_POOL_BYTES = TINY ? 256 : 32_768;

    /** Fewer deleted rows than this are not worth a compaction, unless nothing else is left. */
    public static final int FEWEST_COMPACTED_ROWS = TINY ? 8 : 64;

    /** A table of no more row ids than this is tidied by the write that finds it due, which takes some milliseconds. */
    public static final int INLINE_TIDY_ROWS = TINY ? 2_500 : 32_768;

    /** So many keys must count up before a sequence begins, which keeps the sequences few and their search short. */
    public static final int SEQUENCE_STREAK = TINY ? 3 : 1024;

    /** The entries from one fence of a build to the next: enough for them to stay in the cache, and at most 256. */
    public static final int FENCE_STEP = TINY ? 16 : 256;

    /** So many deleted rows in a build never make it dirty. */
    public static final int HARMLESS_DEAD_ENTRIES = TINY ? 4 : 32;

    /** An update log holds at least this many rows. */
    public static final int LEAST_LOGGED_ROWS = TINY ? 8 : 256;

    /** An update log holds one of a large table's rows in this many. */
    public static final int LOGGED_SHARE = TINY ? 16 : 64;

    /** The rows of one task of a full sort. */
    public static final int SORT_TASK_ROWS = TINY ? 256 : 1 << 19;

    /** The fewest rows that a full sort plans for a bucket. */
    public static final int SORT_BUCKET_ROWS = TINY ? 32 : 1 << 13;

    /** The rows of one task of an incremental sort. */
    public static final int SORT_CHUNK_ROWS = TINY ? 4 : 1 << 15;

    /** So few candidates are not worth weighing against anything. */
    public static final int FEW_CANDIDATES = TINY ? 16 : 256;

    /** Fetching and checking one candidate costs about as much as scanning this many rows. */
    public static final int CANDIDATE_COST = TINY ? 4 : 48;

    /** Probing another table for any number of keys costs at least as much as summarizing this many of its rows. */
    public static final int PROBE_COST = TINY ? 4 : 1024;

    /** An ordered read merges its patch in, which is worth it only while that is at most one row in this many. */
    public static final int WALKED_PATCH_SHARE = TINY ? 4 : 16;

    /** Keys that can take at most so many values are the index into arrays of totals. */
    public static final int MOST_DIRECT_GROUPS = TINY ? 300 : 1 << 19;

    /** Rows with many groups are dealt into two to this power of partitions. */
    public static final int PARTITION_BITS = TINY ? 3 : 9;

    private Tuning() {}
}
