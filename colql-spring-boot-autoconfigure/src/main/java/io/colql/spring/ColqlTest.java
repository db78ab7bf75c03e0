package io.colql.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/**
 * A test of the application's tables, without the rest of the application. It needs {@code spring-boot-starter-test}.
 *
 * <p>The context has the tables that records and properties declare, and whatever the test adds with {@code @Import}.
 * They start empty: no source is loaded or followed, and no snapshot is read or written. Background rebuilds wait on a
 * {@link io.colql.testing.ManualExecutor} bean until the test runs them, and the tables' clock stands still, so the
 * scheduler decides the same on every run.
 *
 * <p>What a test writes to the tables is undone when it ends, so each starts with only the rows of imported beans and of
 * its class's {@code @BeforeAll}. For that reason such tests never run in parallel with each other.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@BootstrapWith(ColqlTestBootstrapper.class)
@ExtendWith({SpringExtension.class, RowsReset.class})
@ResourceLock("io.colql.spring.ColqlTest")
@ImportAutoConfiguration
public @interface ColqlTest {
    /** Properties for the test, as {@code key=value}. */
    String[] properties() default {};
}
