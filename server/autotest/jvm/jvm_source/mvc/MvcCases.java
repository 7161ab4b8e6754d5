package autotest.worker;

import autotest.hooks.Trace;
import autotest.hooks.VirtualTime;
import java.io.UnsupportedEncodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.mock.web.MockHttpSession;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.MvcResult;
import org.springframework.test.web.servlet.RequestBuilder;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.validation.BindingResult;
import org.springframework.validation.FieldError;
import org.springframework.validation.ObjectError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Sends the requests of cases through MockMvc. */
final class MvcCases extends SpringCases {
    private static final int MAX_BODY = 100_000;
    private static final String DATA_REST = "org.springframework.data.rest.webmvc.";
    private static final String MATCHING_HANDLER = "org.springframework.web.servlet.HandlerMapping.bestMatchingHandler";
    private static final long ASYNC_MILLIS = 3000;
    private static final long STREAM_MILLIS = 50;

    @Override
    public void register(Main worker) {
        super.register(worker);
        worker.operations.put("routes", arguments -> routes(worker.interpreter));
    }

    /** Controller, method and paths as the context has them, which a custom handler mapping may have rewritten. */
    private List<Object> routes(Interpreter interpreter) throws Throwable {
        List<Object> routes = new ArrayList<>();
        for (RequestMappingHandlerMapping mapping : context().getBeansOfType(RequestMappingHandlerMapping.class).values()) {
            for (Map.Entry<RequestMappingInfo, HandlerMethod> route : mapping.getHandlerMethods().entrySet()) {
                // By reflection, since Spring versions differ in which of these methods they have.
                Object antPatterns = interpreter.call(route.getKey(), "getPatternsCondition");
                Object paths = antPatterns == null
                        ? interpreter.call(route.getKey(), "getPatternValues") : interpreter.call(antPatterns, "getPatterns");
                routes.add(Arrays.asList(route.getValue().getBeanType().getName(), route.getValue().getMethod().getName(), paths));
            }
        }
        return routes;
    }

    @Override
    void exchange(Object client, Object request, Map<String, Object> response, boolean inDetail) throws Exception {
        MockMvc mvc = (MockMvc) client;
        MvcResult result = perform(mvc, (RequestBuilder) request);
        if (result.getRequest().isAsyncStarted()) {
            boolean isComplete = completes(result);
            response.put("async", isComplete ? "completed" : "open");
            if (isComplete) {
                result = mvc.perform(MockMvcRequestBuilders.asyncDispatch(result)).andReturn();
            }
        }
        MockHttpServletResponse sent = result.getResponse();
        byte[] body = sent.getContentAsByteArray();
        ModelAndView page = result.getModelAndView();
        List<Object> errors = new ArrayList<>();
        response.put("status", sent.getStatus());
        response.put("contentType", sent.getContentType());
        response.put("redirect", sent.getRedirectedUrl());
        response.put("bodyLength", body.length);
        response.put("resolved", Failures.chain(result.getResolvedException()));
        response.put("errors", errors);
        if (page == null && body.length <= MAX_BODY) {
            response.put("body", new String(body, StandardCharsets.UTF_8));
        }
        if (result.getResolvedException() instanceof BindingResult) {
            addErrors((BindingResult) result.getResolvedException(), errors);
        } else if (result.getResolvedException() instanceof MethodArgumentNotValidException) {
            addErrors(((MethodArgumentNotValidException) result.getResolvedException()).getBindingResult(), errors);
        }
        if (page != null) {
            response.put("view", page.getViewName());
            List<String> shown = new ArrayList<>();
            for (Map<String, ?> attributes : Arrays.<Map<String, ?>>asList(page.getModel(), result.getFlashMap(), attributes(result.getRequest()))) {
                if (attributes != null) {
                    attributes.keySet().stream().filter(name -> attributes.get(name) instanceof String && !"".equals(attributes.get(name)))
                            .forEach(shown::add);
                }
            }
            response.put("texts", shown);
            page.getModel().values().stream().filter(BindingResult.class::isInstance)
                    .forEach(binding -> addErrors((BindingResult) binding, errors));
        }
        if (inDetail) {
            addDetails(result, response);
        }
    }

    /** Spring Data REST's handlers are not instrumented, so only the outcome shows that a request reached one. */
    private static MvcResult perform(MockMvc mvc, RequestBuilder request) throws Exception {
        MockHttpServletRequest[] sent = new MockHttpServletRequest[1];
        if (request instanceof MockHttpServletRequestBuilder) {
            ((MockHttpServletRequestBuilder) request).with(built -> sent[0] = built);
        }
        try {
            return mvc.perform(request).andReturn();
        } finally {
            Object handler = sent[0] == null ? null : sent[0].getAttribute(MATCHING_HANDLER);
            if (handler instanceof HandlerMethod && ((HandlerMethod) handler).getBeanType().getName().startsWith(DATA_REST)) {
                Trace.enter("Spring Data REST");
            }
        }
    }

    /** A template reads those of the request and the session as it does the model's. */
    private static Map<String, Object> attributes(MockHttpServletRequest request) {
        Map<String, Object> attributes = new TreeMap<>();
        MockHttpSession session = (MockHttpSession) request.getSession(false);
        if (session != null && !session.isInvalid()) {
            Collections.list(session.getAttributeNames()).forEach(name -> attributes.put(name, session.getAttribute(name)));
        }
        Collections.list(request.getAttributeNames()).forEach(name -> attributes.put(name, request.getAttribute(name)));
        attributes.keySet().removeIf(name -> name.contains(".")); // the framework's own
        return attributes;
    }

    private static boolean completes(MvcResult result) {
        Object handler = result.getHandler();
        boolean isStream = handler instanceof HandlerMethod
                && ((HandlerMethod) handler).getMethod().getGenericReturnType().getTypeName().contains("Emitter");
        long wait = isStream ? STREAM_MILLIS : ASYNC_MILLIS;
        // The written test waits for no longer than the request's own timeout, and needs some of that to spare.
        long timeout = result.getRequest().getAsyncContext() == null ? 0 : result.getRequest().getAsyncContext().getTimeout();
        return VirtualTime.await(() -> hasResult(result), timeout > 0 ? Math.min(wait, timeout - timeout / 4) : wait);
    }

    private static boolean hasResult(MvcResult result) {
        try {
            result.getAsyncResult(0);
            return true;
        } catch (IllegalStateException stillOpen) {
            return false;
        }
    }

    private static void addErrors(BindingResult binding, List<Object> errors) {
        for (ObjectError error : binding.getAllErrors()) {
            errors.add(Arrays.asList(error.getObjectName(), error instanceof FieldError ? ((FieldError) error).getField() : "",
                    String.valueOf(error.getCode())));
        }
    }

    private static void addDetails(MvcResult result, Map<String, Object> response) throws UnsupportedEncodingException {
        Map<String, Object> headers = new TreeMap<>();
        result.getResponse().getHeaderNames().forEach(name -> headers.put(name, result.getResponse().getHeader(name)));
        response.put("headers", headers);
        if ("POST".equals(result.getRequest().getMethod())) {
            response.put("session", Sessions.keep((MockHttpSession) result.getRequest().getSession(false)));
        }
        Map<String, Object> flash = new TreeMap<>();
        if (result.getFlashMap() != null) { // A request that a filter refused has none.
            result.getFlashMap().forEach((name, value) -> flash.put(name, Snapshots.of(value)));
        }
        response.put("flash", flash);
        if (result.getModelAndView() != null) {
            Map<String, Object> model = new LinkedHashMap<>(result.getModelAndView().getModel());
            model.values().removeIf(BindingResult.class::isInstance);
            response.put("model", model);
            String html = result.getResponse().getContentAsString();
            response.put("html", html.length() <= MAX_BODY ? html : "");
        }
    }
}
