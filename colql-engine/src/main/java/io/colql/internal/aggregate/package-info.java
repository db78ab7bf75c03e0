/** Groups and aggregates, computed a batch at a time on primitive arrays. A plain aggregate is a single group. */
@NullMarked
package io.colql.internal.aggregate;

import org.jspecify.annotations.NullMarked;
