package io.colql.internal.storage;

/**
 * A structure that versions share and that the writer adds to in place. Readers ignore what is newer than their
 * version, so the only care it needs is to forget what a failed write added.
 */
public interface Journaled {
    /** Keeps what was added. It does not allocate. */
    void commit();

    /** Forgets what was added since the last commit. It does not allocate. */
    void rollBack();
}
