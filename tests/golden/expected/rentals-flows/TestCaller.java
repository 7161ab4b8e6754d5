package com.example.rentals.generated;

import com.jayway.jsonpath.JsonPath;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpSession;
import org.springframework.test.web.servlet.MvcResult;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

/** A user who has signed in. Their requests carry a header, or else the cookies and session that they were given. */
public final class TestCaller implements RequestPostProcessor {

    private final String id;

    private final MvcResult signIn;

    private String header;

    private String credential;

    public TestCaller(String id, MvcResult signIn) {
        this.id = id;
        this.signIn = signIn;
    }

    public TestCaller sending(String name, String prefix, String token) {
        header = name;
        credential = prefix + token;
        return this;
    }

    /** The key of their account. */
    public String id() {
        return id;
    }

    /** The value at this JSON path of the answer to signing in. */
    public String read(String path) {
        String body = new String(signIn.getResponse().getContentAsByteArray(), StandardCharsets.UTF_8);
        Object value = JsonPath.read(body, path);
        return value.toString();
    }

    @Override
    public MockHttpServletRequest postProcessRequest(MockHttpServletRequest request) {
        if (header == null) {
            request.setCookies(signIn.getResponse().getCookies());
            request.setSession(copyOf((MockHttpSession) signIn.getRequest().getSession()));
        } else {
            request.addHeader(header, credential);
        }
        return request;
    }

    private static MockHttpSession copyOf(MockHttpSession session) {
        MockHttpSession copy = new MockHttpSession(session.getServletContext());
        Collections.list(session.getAttributeNames()).forEach(name -> copy.setAttribute(name, session.getAttribute(name)));
        return copy;
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:7GamW E9cFW:2WWF8 OZ36Y:BMwAn 30z0R:huPQ7 Pu8H6:8WWOm ReIVj:oSV3l
// 5s761:booPp AbCP8:hmQDQ v96Hy:70oUt 1MqDl:VfrZs boGYS:5tNhB
