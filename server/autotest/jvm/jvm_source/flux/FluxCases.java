package autotest.worker;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.test.web.reactive.server.FluxExchangeResult;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.server.WebFilter;

/** Sends the requests of cases through WebTestClient. A request is built from that client, and so brings it along. */
final class FluxCases extends SpringCases {
    private static final Duration WAIT = Duration.ofSeconds(3);

    private volatile Throwable failure;

    /** WebFlux turns any exception into a response, so a filter notes it on its way there. */
    @Override
    void watch(Object test) throws ReflectiveOperationException {
        WebFilter noting = (exchange, chain) -> chain.filter(exchange).doOnError(thrown -> failure = thrown);
        Field field = Interpreter.field(test.getClass(), "client");
        WebTestClient client = (WebTestClient) field.get(test);
        field.set(test, client.mutateWith((builder, server, connector) -> server.filters(filters -> filters.add(0, noting))));
    }

    @Override
    void exchange(Object client, Object request, Map<String, Object> response, boolean inDetail) {
        failure = null;
        WebTestClient.ResponseSpec exchanged = ((WebTestClient.RequestHeadersSpec<?>) request).exchange();
        FluxExchangeResult<byte[]> result = exchanged.returnResult(byte[].class);
        HttpHeaders headers = result.getResponseHeaders();
        MediaType type = headers.getContentType();
        response.put("status", result.getStatus().value());
        if (result.getStatus().is5xxServerError() && failure != null) {
            response.put("resolved", Failures.chain(failure));
        }
        response.put("contentType", type == null ? null : type.toString());
        response.put("redirect", result.getStatus().is3xxRedirection() ? headers.getFirst(HttpHeaders.LOCATION) : null);
        response.put("headers", new TreeMap<>(headers.toSingleValueMap()));
        if (MediaType.TEXT_EVENT_STREAM.isCompatibleWith(type)) {
            response.put("async", "open"); // A stream need not end.
            return;
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        result.getResponseBody().doOnNext(part -> body.write(part, 0, part.length)).blockLast(WAIT);
        response.put("bodyLength", body.size());
        response.put("body", new String(body.toByteArray(), StandardCharsets.UTF_8));
    }
}
