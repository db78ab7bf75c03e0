package io.colql.internal.index;

import io.colql.IndexKind;

/** An index as one version sees it. */
public sealed interface Index permits HashIndex, OrderedIndex {
    IndexHandle handle();

    default int column() {
        return handle().definition().column();
    }

    default IndexKind kind() {
        return handle().definition().kind();
    }

    long bytes();
}
