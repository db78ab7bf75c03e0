/** Making table beans, and keeping the list of them. */
@NullMarked
package io.colql.internal.spring.tables;

import org.jspecify.annotations.NullMarked;
