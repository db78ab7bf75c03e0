package io.colql;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the enum constant that takes any value that the enum lacks, so that an application keeps running when its source
 * gains one. It applies to all that is loaded, followed or restored, in sets and lists too. A condition or a write that
 * names such a value is still refused.
 *
 * <pre>{@code
 * enum Kind { DVD, TAPE, @UnknownValue OTHER }
 * }</pre>
 *
 * <p>An enum may have one such constant. Its column cannot be part of a key, since different rows would become one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface UnknownValue {}
