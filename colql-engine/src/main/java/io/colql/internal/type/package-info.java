/** What each column type means: how its values become cells, come back, and compare with an operand. */
@NullMarked
package io.colql.internal.type;

import org.jspecify.annotations.NullMarked;
