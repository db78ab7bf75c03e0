/** What every source shares: running a load, binding columns by name, converting values, and saying where a value came from. */
@NullMarked
package io.colql.internal.load;

import org.jspecify.annotations.NullMarked;
