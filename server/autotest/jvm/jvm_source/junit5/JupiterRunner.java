package autotest.worker;

import java.util.List;
import java.util.function.Predicate;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit 5 and 6 classes. */
final class JupiterRunner extends TestRunner {
    JupiterRunner() {
        super("junit5");
    }

    @Override
    void run(List<Class<?>> classes, Predicate<String> isWantedMethod) {
        PostDiscoveryFilter wanted = test -> {
            TestSource source = test.getSource().orElse(null);
            return FilterResult.includedIf(!(source instanceof MethodSource) || isWantedMethod.test(((MethodSource) source).getMethodName()));
        };
        // Other engines have nothing to run here, and Kotest's would scan the whole class path each time.
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .filters(EngineFilter.includeEngines("junit-jupiter"), wanted)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        classes.forEach(type -> request.selectors(DiscoverySelectors.selectClass(type)));
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override
            public void executionStarted(TestIdentifier test) {
                TestSource source = test.getSource().orElse(null);
                if (source instanceof MethodSource && test.isTest()) {
                    started(((MethodSource) source).getMethodName());
                }
            }

            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                TestSource source = test.getSource().orElse(null);
                Throwable failure = result.getThrowable().orElse(null);
                if (source instanceof MethodSource && (test.isTest() || failure != null)) {
                    finished(((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName(), failure);
                } else if (source instanceof ClassSource && failure != null) {
                    finished(((ClassSource) source).getClassName(), "", failure);
                }
            }
        });
    }
}
