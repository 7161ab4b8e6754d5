package com.example.inputs.generated;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

import com.example.inputs.boundary.OrderingController;
import com.example.inputs.branches.BranchController;
import com.example.inputs.hazard.HazardController;
import com.example.inputs.json.JsonController;
import com.example.inputs.licence.LicenceController;
import com.example.inputs.licence.LicenceService;
import com.example.inputs.licence.SeatRepository;
import com.example.inputs.licence.Tenants;
import com.example.inputs.web.GuestBookController;
import com.example.inputs.web.ShelfConverter;
import com.example.inputs.web.WebController;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

/** The context that the web tests share, so that Spring starts only once for them. */
@WebMvcTest
@ContextConfiguration(classes = {OrderingController.class, BranchController.class, HazardController.class,
        JsonController.class, LicenceController.class, GuestBookController.class, WebController.class,
        LicenceService.class, Tenants.class, ShelfConverter.class})
public abstract class WebTestBase {

    @Autowired
    protected MockMvc mvc;

    @MockitoBean
    protected JdbcTemplate jdbcTemplate;

    @MockitoBean
    protected SeatRepository seatRepository;

    @MockitoBean
    protected TransactionTemplate transactionTemplate;

    private Runnable restoreGuests;

    private Runnable restoreUnread;

    private Runnable restoreVisits;

    @BeforeEach
    protected void setUpCollaborators() {
        restoreGuests = restorerOf(GuestBookController.class, "GUESTS");
        restoreUnread = restorerOf(GuestBookController.class, "unread");
        restoreVisits = restorerOf(GuestBookController.class, "visits");
    }

    @AfterEach
    protected void cleanUp() {
        restoreGuests.run();
        restoreUnread.run();
        restoreVisits.run();
    }

    /** Remembers a field that requests change, of a bean or a class. Running the result puts it back. */
    @SuppressWarnings("unchecked")
    private static Runnable restorerOf(Object owner, String field) {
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

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:DXtRY XAeyc:xIuC1 tPXnC:MuZv2 mllNf:LCsvC XBZeF:CvCvu 5lEib:KF38e
// Xh38U:kBNY9 ELPN4:rdgEE OuboG:es3Na V9udi:30tNp tszJb:pSOMz
