/**
 * The path of a write. The {@link io.colql.internal.write.Writer} runs one or more <b>statements</b> on a <b>draft</b>
 * of the next version, and publishes that as a <b>commit</b>.
 */
@NullMarked
package io.colql.internal.write;

import org.jspecify.annotations.NullMarked;
