/**
 * Snapshot files: ColQL's own format, which {@link io.colql.internal.snapshot.FormatReader} describes, and that of the
 * TypeScript ColQL, which is only read.
 *
 * <p>A checksum shows that a file is as it was written, not that ColQL wrote it. So the readers check whatever storage
 * relies on, and allocate only in proportion to the bytes that have really arrived.
 */
@NullMarked
package io.colql.internal.snapshot;

import org.jspecify.annotations.NullMarked;
