/**
 * Word search. A search is two operands: whether a row {@link io.colql.internal.search.Matches}, and its rank. They are
 * worked out from each row's text or, if every searched column has a {@link io.colql.internal.search.WordIndex}, from
 * those for all rows at once. Both ways price a word with the same code, so they give the same answers.
 */
@NullMarked
package io.colql.internal.search;

import org.jspecify.annotations.NullMarked;
