/** What each column type means: how its values become cells, come back, and compare with a literal. */
@NullMarked
package io.colql.internal.type;

import org.jspecify.annotations.NullMarked;
