package com.example.inputs.web.generated;

import com.example.inputs.web.GuestBookController;
import com.example.inputs.web.ShelfConverter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;

import static com.example.inputs.generated.Fixtures.restorerOf;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {GuestBookController.class, ShelfConverter.class})
class GuestBookControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @Autowired
    private GuestBookController guestBookController;

    private Runnable restoreGuests;

    private Runnable restoreUnread;

    private Runnable restoreVisits;

    private Runnable restoreLatest;

    private Runnable restoreLikes;

    @BeforeEach
    void setUpCollaborators() {
        restoreGuests = restorerOf(GuestBookController.class, "GUESTS");
        restoreUnread = restorerOf(GuestBookController.class, "unread");
        restoreVisits = restorerOf(GuestBookController.class, "visits");
        restoreLatest = restorerOf(guestBookController, "latest");
        restoreLikes = restorerOf(guestBookController, "likes");
    }

    @AfterEach
    void cleanUp() {
        restoreGuests.run();
        restoreUnread.run();
        restoreVisits.run();
        restoreLatest.run();
        restoreLikes.run();
    }

    @Test
    @DisplayName("POST /web/guests answers 200")
    void sign_returnsOk() throws Exception {
        mvc.perform(post("/web/guests").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(content().string("Visit number 1"));
    }

    @Test
    @DisplayName("DELETE /web/guests/unread answers 200")
    void dropUnread_returnsOk() throws Exception {
        mvc.perform(delete("/web/guests/unread"))
                .andExpect(status().isOk())
                .andExpect(content().string("Dropped 1"));
    }

    @Test
    @DisplayName("DELETE /web/guests/likes answers 200")
    void dropLikes_returnsOk() throws Exception {
        mvc.perform(delete("/web/guests/likes").header("X-Signature", "new-signature"))
                .andExpect(status().isOk())
                .andExpect(content().string("3 likes dropped by nobody"));
    }

    @Test
    @DisplayName("DELETE /web/guests/likes answers 200 when X-Signature starts with \"Signed \"")
    void dropLikes_whenXSignatureStartsWithSigned_returnsOk() throws Exception {
        mvc.perform(delete("/web/guests/likes").header("X-Signature", "Signed new-signature"))
                .andExpect(status().isOk())
                .andExpect(content().string("3 likes dropped by new-signature"));
    }

    @Test
    @DisplayName("GET /web/guests answers 200")
    void list_returnsOk() throws Exception {
        mvc.perform(get("/web/guests"))
                .andExpect(status().isOk())
                .andExpect(content().string("Guests: [Ada], latest nobody"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:fpYSj XAeyc:W45KK Tqn3I:8DwN1 5lEib:KF38e Xh38U:kBNY9 ELPN4:rdgEE
// 4YvGR:TcKUv 6GWqq:sS379 OuboG:CphHD V9udi:F5RBU zZXxB:g3ajc 7EKd1:GVDA9
// AEvIc:YS8vo Y6iBh:ZodrC qh59I:P9Vcr
