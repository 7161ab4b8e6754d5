package autotest.worker;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 4 classes. */
final class VintageRunner extends TestRunner {
    VintageRunner() {
        super("junit4");
    }

    @Override
    void run(List<Class<?>> classes, Predicate<String> isWantedMethod) {
        Map<Description, Throwable> failures = new HashMap<>();
        JUnitCore junit = new JUnitCore();
        junit.addListener(new RunListener() {
            @Override
            public void testStarted(Description test) {
                started(test.getMethodName());
            }

            @Override
            public void testFailure(Failure failure) {
                if (failure.getDescription().getMethodName() == null) {
                    finished(failure.getDescription().getClassName(), "", failure.getException());
                }
                failures.putIfAbsent(failure.getDescription(), failure.getException());
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                testFailure(failure);
            }

            @Override
            public void testFinished(Description test) {
                finished(test.getClassName(), test.getMethodName(), failures.get(test));
            }
        });
        junit.run(Request.classes(classes.toArray(new Class<?>[0])).filterWith(new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.getMethodName() == null || isWantedMethod.test(test.getMethodName());
            }

            @Override
            public String describe() {
                return "the wanted methods";
            }
        }));
    }
}
