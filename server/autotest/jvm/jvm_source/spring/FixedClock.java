package autotest.worker;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.mockito.ArgumentMatchers;
import org.mockito.Mockito;

/** Does in a case what the helper {@code givenNow} of {@code helpers.java.jinja} does in a written test. */
final class FixedClock {
    private FixedClock() {}

    static void givenNow(Clock clock, String now) {
        Clock fixed = Clock.fixed(Instant.parse(now), ZoneOffset.UTC);
        // One mock serves all cases, whose stubs and calls would pile up.
        Mockito.reset(clock);
        Mockito.doReturn(fixed.instant()).when(clock).instant();
        Mockito.doReturn(fixed.millis()).when(clock).millis();
        Mockito.doReturn(fixed.getZone()).when(clock).getZone();
        Mockito.doAnswer(call -> fixed.withZone(call.<ZoneId>getArgument(0))).when(clock).withZone(ArgumentMatchers.any());
    }
}
