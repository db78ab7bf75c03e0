package io.colql;

/** How a query finds its rows. */
public enum ScanType {
    /** From an index that covers every row. */
    INDEX,
    /** From an index's last build, plus the rows written since. */
    PATCHED,
    /** By testing every page that its bounds do not rule out. */
    FULL
}
