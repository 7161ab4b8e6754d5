import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.web.method.HandlerMethod;

/**
 * Starts an application on loopback and writes down what its own handler mappings and routers hold.
 * Arguments: the application class, the output file, and any interfaces that the application has no bean for.
 * Reflection lets one program serve MVC and WebFlux.
 */
public class RunningEndpoints {

    private static final List<String> rows = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
        SpringApplication application = new SpringApplication(Class.forName(arguments[0]));
        for (String name : Arrays.copyOfRange(arguments, 2, arguments.length)) {
            Class<?> type = Class.forName(name);
            Object standIn = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> null);
            application.addInitializers(starting -> starting.getBeanFactory().registerResolvableDependency(type, standIn));
        }
        ConfigurableApplicationContext context =
                application.run("--server.address=127.0.0.1", "--server.port=0", "--spring.main.lazy-initialization=true");
        Map<?, ?> handlers = (Map<?, ?>) get(context.getBean("requestMappingHandlerMapping"), "getHandlerMethods");
        for (Map.Entry<?, ?> entry : handlers.entrySet()) {
            addHandler(entry.getKey(), (HandlerMethod) entry.getValue());
        }
        for (String stack : Arrays.asList("servlet.function", "reactive.function.server")) {
            String prefix = "org.springframework.web." + stack;
            if (ClassUtils.isPresent(prefix + ".RouterFunction", null)) {
                for (Object router : context.getBeansOfType(Class.forName(prefix + ".RouterFunction")).values()) {
                    addRoutes(prefix, router);
                }
            }
        }
        Files.write(Paths.get(arguments[1]), rows, StandardCharsets.UTF_8);
        Runtime.getRuntime().halt(0);
    }

    private static void addHandler(Object info, HandlerMethod handler) throws Exception {
        if (handler.getBeanType().getName().startsWith("org.springframework.")) {
            return;
        }
        Object patterns = get(info, "getPatternsCondition");
        Collection<?> paths = (Collection<?>) get(patterns != null ? patterns : get(info, "getPathPatternsCondition"), "getPatterns");
        Collection<?> verbs = (Collection<?>) get(get(info, "getMethodsCondition"), "getMethods");
        StringJoiner details = new StringJoiner("\t").add(handler.getBeanType().getName()).add(handler.getMethod().getName());
        for (String condition : Arrays.asList("Params", "Headers", "Consumes", "Produces")) {
            Set<String> expressions = new TreeSet<>();
            for (Object each : (Collection<?>) get(get(info, "get" + condition + "Condition"), "getExpressions")) {
                expressions.add(each.toString());
            }
            details.add(String.join(",", expressions));
        }
        for (Object verb : verbs.isEmpty() ? Collections.singleton("ANY") : verbs) {
            for (Object path : paths) {
                rows.add(verb + "\t" + (path.toString().isEmpty() ? "/" : path) + "\t" + details);
            }
        }
    }

    private static void addRoutes(String prefix, Object router) throws Exception {
        Deque<List<String[]>> nesting = new ArrayDeque<>();
        nesting.push(match("", ""));
        visit(router, prefix + ".RouterFunction", prefix + ".RouterFunctions$Visitor", (proxy, event, values) -> {
            if (event.getName().equals("startNested")) {
                nesting.push(both(nesting.peek(), matches(prefix, values[0])));
            } else if (event.getName().equals("endNested")) {
                nesting.pop();
            } else if (event.getName().equals("route")) {
                for (String[] route : both(nesting.peek(), matches(prefix, values[0]))) {
                    rows.add((route[0].isEmpty() ? "ANY" : route[0]) + "\t" + route[1]);
                }
            }
            return null;
        });
    }

    /** The verb and path pairs that a predicate accepts. */
    private static List<String[]> matches(String prefix, Object predicate) throws Exception {
        Deque<List<String[]>> stack = new ArrayDeque<>();
        visit(predicate, prefix + ".RequestPredicate", prefix + ".RequestPredicates$Visitor", (proxy, event, values) -> {
            String name = event.getName();
            if (name.equals("endAnd")) {
                List<String[]> right = stack.pop();
                stack.push(both(stack.pop(), right));
            } else if (name.equals("endOr")) {
                List<String[]> right = stack.pop();
                stack.peek().addAll(right);
            } else if (name.equals("method")) {
                stack.push(match(((Set<?>) values[0]).iterator().next().toString(), ""));
            } else if (values != null) {
                stack.push(match("", name.equals("path") ? (String) values[0] : ""));
            }
            return null;
        });
        return stack.pop();
    }

    private static List<String[]> match(String verb, String path) {
        return new ArrayList<>(Collections.singleton(new String[] {verb, path}));
    }

    private static List<String[]> both(List<String[]> outer, List<String[]> inner) {
        List<String[]> joined = new ArrayList<>();
        outer.forEach(left -> inner.forEach(right -> joined.addAll(match(left[0] + right[0], left[1] + right[1]))));
        return joined;
    }

    private static void visit(Object target, String type, String visitorType, InvocationHandler handler) throws Exception {
        Class<?> visitor = Class.forName(visitorType);
        Object proxy = Proxy.newProxyInstance(visitor.getClassLoader(), new Class<?>[] {visitor}, handler);
        Class.forName(type).getMethod("accept", visitor).invoke(target, proxy);
    }

    private static Object get(Object target, String getter) throws Exception {
        Method method = target.getClass().getMethod(getter);
        method.setAccessible(true);
        return method.invoke(target);
    }
}
