/**
 * The terminal operations. Each starts an {@link io.colql.internal.execute.Execution}, which plans it on one version,
 * reads the rows of its {@link io.colql.internal.execute.Selection}, and reports it.
 */
@NullMarked
package io.colql.internal.execute;

import org.jspecify.annotations.NullMarked;
