package org.mockito.configuration;

import autotest.worker.Mocks;
import org.mockito.stubbing.Answer;

/** Mockito loads the class of this name by itself, so the test class's own mocks answer lazily, unchanged. */
public final class MockitoConfiguration extends DefaultMockitoConfiguration {
    @Override
    public Answer<Object> getDefaultAnswer() {
        Answer<Object> byDefault = super.getDefaultAnswer();
        return call -> Mocks.answer(call, byDefault);
    }
}
