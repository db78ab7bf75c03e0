/** What all searches share: order, window, plan, watching and error reports. */
@NullMarked
package io.colql.sample.search;

import org.jspecify.annotations.NullMarked;
