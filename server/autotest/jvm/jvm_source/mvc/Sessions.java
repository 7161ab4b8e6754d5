package autotest.worker;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.mock.web.MockHttpSession;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

/** Keeps what signing in left in an HTTP session, so that later cases can come with it. */
public final class Sessions {
    private static final List<Map<String, Object>> KEPT = new ArrayList<>();

    private Sessions() {}

    /** Returns the name under which the session's attributes are kept, or null if it has none. */
    static String keep(MockHttpSession session) {
        if (session == null || session.isInvalid() || !session.getAttributeNames().hasMoreElements()) {
            return null;
        }
        Map<String, Object> attributes = new LinkedHashMap<>();
        Collections.list(session.getAttributeNames()).forEach(name -> attributes.put(name, session.getAttribute(name)));
        KEPT.add(attributes);
        return String.valueOf(KEPT.size() - 1);
    }

    /** Each request gets a copy, as it does from the tests' TestCaller. */
    public static RequestPostProcessor of(String name) {
        return request -> {
            MockHttpSession session = new MockHttpSession(request.getServletContext());
            KEPT.get(Integer.parseInt(name)).forEach(session::setAttribute);
            request.setSession(session);
            return request;
        };
    }
}
