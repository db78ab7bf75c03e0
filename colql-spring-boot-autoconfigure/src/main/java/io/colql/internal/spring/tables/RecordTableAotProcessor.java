package io.colql.internal.spring.tables;

import io.colql.internal.spring.config.TableSetupException;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.aot.BeanRegistrationCodeFragmentsDecorator;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.javapoet.ClassName;

/**
 * Has the code for a record's table generated in the record's own package. That code names the record, and Spring would
 * put it beside the factory, from where only a public one can be seen.
 */
final class RecordTableAotProcessor implements BeanRegistrationAotProcessor {
    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        if (!DefaultColTableFactory.BEAN_NAME.equals(
                bean.getMergedBeanDefinition().getFactoryBeanName())) {
            return null;
        }
        Class<? extends Record> type = RecordTables.ofBean(bean.getBeanFactory(), bean.getBeanName());
        if (type == null) {
            return null;
        }
        checkVisibleInItsPackage(type);
        return BeanRegistrationAotContribution.withCustomCodeFragments(
                usual -> new BeanRegistrationCodeFragmentsDecorator(usual) {
                    @Override
                    public ClassName getTarget(RegisteredBean registered) {
                        return ClassName.get(type);
                    }
                });
    }

    private static void checkVisibleInItsPackage(Class<?> record) {
        for (Class<?> type = record; type != null; type = type.getEnclosingClass()) {
            if (Modifier.isPrivate(type.getModifiers()) || type.getCanonicalName() == null) {
                throw new TableSetupException(
                        "The code that AOT processing generates cannot name the record " + record.getName() + ", since "
                                + type.getName() + " is private or local.",
                        "Declare it as a member or top-level class, without 'private'.");
            }
        }
    }
}
