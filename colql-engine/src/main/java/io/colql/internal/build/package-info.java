/** Makes an index's build from one store, as stages of small independent tasks. It knows nothing of threads. */
@NullMarked
package io.colql.internal.build;

import org.jspecify.annotations.NullMarked;
