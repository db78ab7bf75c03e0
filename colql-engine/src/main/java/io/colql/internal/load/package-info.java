/** What every source shares: running a load, binding columns by name, and saying where a value came from. */
@NullMarked
package io.colql.internal.load;

import org.jspecify.annotations.NullMarked;
