/** The page at {@code /actuator/colqlui}. It holds no data: its script reads {@code /actuator/colql}. */
@NullMarked
package io.colql.internal.spring.console;

import org.jspecify.annotations.NullMarked;
