package autotest.worker;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.test.web.reactive.server.FluxExchangeResult;
import org.springframework.test.web.reactive.server.WebTestClient;

/** Cases for WebFlux. The request was built from the test's client, and so brings it along. */
final class FluxCases extends SpringCases {
    private static final Duration WAIT = Duration.ofSeconds(3);

    @Override
    void exchange(Object client, Object request, Map<String, Object> observed, boolean inDetail) {
        WebTestClient.ResponseSpec response = ((WebTestClient.RequestHeadersSpec<?>) request).exchange();
        FluxExchangeResult<byte[]> result = response.returnResult(byte[].class);
        HttpHeaders headers = result.getResponseHeaders();
        MediaType type = headers.getContentType();
        observed.put("status", result.getStatus().value());
        observed.put("contentType", type == null ? null : type.toString());
        observed.put("redirect", result.getStatus().is3xxRedirection() ? headers.getFirst(HttpHeaders.LOCATION) : null);
        observed.put("headers", new TreeMap<>(headers.toSingleValueMap()));
        if (MediaType.TEXT_EVENT_STREAM.isCompatibleWith(type)) {
            observed.put("async", "open"); // A stream need not end.
            return;
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        result.getResponseBody().doOnNext(part -> body.write(part, 0, part.length)).blockLast(WAIT);
        observed.put("bodyLength", body.size());
        observed.put("body", new String(body.toByteArray(), StandardCharsets.UTF_8));
    }
}
