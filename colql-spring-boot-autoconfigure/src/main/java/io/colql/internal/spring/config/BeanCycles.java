package io.colql.internal.spring.config;

import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.BeanFactory;

/** For the beans that a new table would like to have made first, but that may themselves need the table. */
public final class BeanCycles {
    private BeanCycles() {}

    /**
     * Makes a singleton, and returns false if it needs a bean that is still being made. Only trying can tell, as
     * Spring's own search for advisors does. The container forgets the attempt, and makes the bean later.
     */
    public static boolean tryToCreate(BeanFactory beans, String name) {
        try {
            beans.getBean(name);
            return true;
        } catch (BeanCreationException e) {
            if (e.contains(BeanCurrentlyInCreationException.class)) {
                return false;
            }
            throw e;
        }
    }
}
