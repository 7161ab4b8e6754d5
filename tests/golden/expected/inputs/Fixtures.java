package com.example.inputs.generated;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

import com.example.inputs.boundary.SupplyService.Offer;
import com.example.inputs.boundary.SupplyService.Parcel;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.request.RequestPostProcessor;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    /** Remembers a field that requests change, of a bean or a class. Running the result puts it back. */
    @SuppressWarnings("unchecked")
    public static Runnable restorerOf(Object owner, String field) {
        Class<?> type = owner instanceof Class ? (Class<?>) owner : null;
        Object bean = type == null ? owner : null;
        Object value = ReflectionTestUtils.getField(bean, type, field);
        boolean isCache = value != null && ClassUtils.hasMethod(value.getClass(), "asMap");
        Object content = isCache ? ReflectionTestUtils.invokeMethod(value, "asMap") : value;
        Runnable refill;
        if (content instanceof Map) {
            Map<Object, Object> entries = (Map<Object, Object>) content;
            Map<Object, Object> before = new LinkedHashMap<>(entries);
            refill = () -> {
                if (!before.equals(entries)) {
                    entries.clear();
                    entries.putAll(before);
                }
            };
        } else if (content instanceof Collection) {
            Collection<Object> items = (Collection<Object>) content;
            Collection<Object> before = new ArrayList<>(items);
            refill = () -> {
                if (!before.equals(new ArrayList<>(items))) {
                    items.clear();
                    items.addAll(before);
                }
            };
        } else if (content instanceof AtomicInteger) {
            int before = ((AtomicInteger) content).get();
            refill = () -> ((AtomicInteger) content).set(before);
        } else if (content instanceof AtomicLong) {
            long before = ((AtomicLong) content).get();
            refill = () -> ((AtomicLong) content).set(before);
        } else {
            refill = () -> { };
        }
        return () -> {
            if (ReflectionTestUtils.getField(bean, type, field) != value) {
                ReflectionTestUtils.setField(bean, type, field, value, null);
            }
            refill.run();
        };
    }

    /** Changes one field of the request's JSON body. Null leaves it out. */
    public static RequestPostProcessor jsonField(String path, Object value) {
        return request -> {
            DocumentContext body = JsonPath.parse(new String(request.getContentAsByteArray(), StandardCharsets.UTF_8));
            String changed = (value == null ? body.delete(path) : body.set(path, value)).jsonString();
            request.setContent(changed.getBytes(StandardCharsets.UTF_8));
            request.removeHeader("Content-Length");
            return request;
        };
    }

    public static Parcel aParcel() {
        return new Parcel(true);
    }

    public static Offer anOffer() {
        return new Offer(6);
    }

    public static void emptyTemporaryFolder(String name) {
        File folder = new File(System.getProperty("java.io.tmpdir"), name);
        folder.mkdirs();
        for (File entry : folder.listFiles()) {
            FileSystemUtils.deleteRecursively(entry);
        }
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW Sarm1:zOoUs yerSP:I5kLE UoND5:Pv85A LMntd:ZYfNE
// tszJb:txoSS
