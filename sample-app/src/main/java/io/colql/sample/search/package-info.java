/** What both kinds of search share: order, window, plan and error reports. */
@NullMarked
package io.colql.sample.search;

import org.jspecify.annotations.NullMarked;
