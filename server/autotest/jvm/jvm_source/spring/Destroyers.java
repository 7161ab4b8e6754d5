package autotest.worker;

import autotest.hooks.ShutdownHooks;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.mockito.MockingDetails;
import org.mockito.Mockito;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.context.Lifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds what the project has arranged to run when a context closes or the JVM ends. */
final class Destroyers {
    private static final String FILTER_BEAN = "org.springframework.web.filter.GenericFilterBean";

    private Destroyers() {}

    /** The project's classes whose real beans take part in closing, or that have added a shutdown hook. */
    static Set<String> of(ConfigurableListableBeanFactory beans, ProjectLoader project) throws ReflectiveOperationException {
        Map<?, ?> disposable = (Map<?, ?>) Interpreter.field(beans.getClass(), "disposableBeans").get(beans);
        Set<String> names = new TreeSet<>(ShutdownHooks.owners());
        for (String name : beans.getSingletonNames()) {
            Object bean = beans.getSingleton(name);
            if (bean == null || isMock(bean)) {
                continue;
            }
            boolean isClosed = disposable.containsKey(name) && !isPlainFilter(beans, name) || bean instanceof Lifecycle;
            for (Class<?> type = ClassUtils.getUserClass(bean); type != null; type = type.getSuperclass()) {
                if (project.owns(type.getName()) && (isClosed || listensToClosing(type))) {
                    names.add(ClassUtils.getUserClass(bean).getName());
                }
            }
        }
        return names;
    }

    /** Spring's filters inherit a destroy method that does nothing, which is not worth a second start. */
    private static boolean isPlainFilter(ConfigurableListableBeanFactory beans, String name) {
        Class<?> type = ClassUtils.getUserClass(beans.getSingleton(name));
        Method destroy = ClassUtils.getMethodIfAvailable(type, "destroy");
        if (destroy == null || !destroy.getDeclaringClass().getName().equals(FILTER_BEAN) || !beans.containsBeanDefinition(name)) {
            return false;
        }
        String named = ((AbstractBeanDefinition) beans.getMergedBeanDefinition(name)).getDestroyMethodName();
        List<String> callbacks = Arrays.asList("close", "shutdown", named);
        return Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type)).noneMatch(method -> callbacks.contains(method.getName())
                || Arrays.stream(method.getAnnotations()).anyMatch(each -> each.annotationType().getSimpleName().equals("PreDestroy")));
    }

    private static boolean isMock(Object bean) {
        MockingDetails details = Mockito.mockingDetails(bean);
        return details.isMock() && !details.isSpy();
    }

    private static boolean listensToClosing(Class<?> type) {
        for (Method method : type.getDeclaredMethods()) {
            EventListener listener = AnnotatedElementUtils.findMergedAnnotation(method, EventListener.class);
            if (Arrays.asList(method.getParameterTypes()).contains(ContextClosedEvent.class)
                    || listener != null && Arrays.asList(listener.classes()).contains(ContextClosedEvent.class)) {
                return true;
            }
        }
        return false;
    }
}
