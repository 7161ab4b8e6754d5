package autotest.worker;

import org.mockito.Mockito;
import org.mockito.invocation.InvocationOnMock;
import org.mockito.mock.MockCreationSettings;
import org.mockito.stubbing.Answer;

/** Lets a case answer a spy's calls. Mockito's configuration, which does that for mocks, has no say over spies. */
final class SpyAnswer implements Answer<Object> {
    private final Answer<Object> real;

    private SpyAnswer(Answer<Object> real) {
        this.real = real;
    }

    static void install(Object spy) throws ReflectiveOperationException {
        MockCreationSettings<?> settings = Mockito.mockingDetails(spy).getMockCreationSettings();
        Answer<Object> current = Json.as(settings.getDefaultAnswer());
        if (!(current instanceof SpyAnswer)) {
            Interpreter.field(settings.getClass(), "defaultAnswer").set(settings, new SpyAnswer(current));
        }
    }

    @Override
    public Object answer(InvocationOnMock call) throws Throwable {
        return Mocks.answerOrRun(call, real);
    }
}
