package com.example.inputs.branches.generated;

import com.example.inputs.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class BranchControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /branches/numbers answers 200")
    void numbers_returnsOk() throws Exception {
        mvc.perform(get("/branches/numbers").param("a", "4").param("b", "5"))
                .andExpect(status().isOk())
                .andExpect(content().string("nothing special"));
    }

    @Test
    @DisplayName("GET /branches/numbers answers 200 when b is 29")
    void numbers_whenBIs29_returnsOk() throws Exception {
        mvc.perform(get("/branches/numbers").param("a", "4").param("b", "29"))
                .andExpect(status().isOk())
                .andExpect(content().string("on the line"));
    }

    @Test
    @DisplayName("GET /branches/numbers answers 200 when a is 731 and b is 9000")
    void numbers_whenAIs731AndBIs9000_returnsOk() throws Exception {
        mvc.perform(get("/branches/numbers").param("a", "731").param("b", "9000"))
                .andExpect(status().isOk())
                .andExpect(content().string("magic number"));
    }

    @Test
    @DisplayName("GET /branches/numbers answers 200 when a is 731 and b is 9004")
    void numbers_whenAIs731AndBIs9004_returnsOk() throws Exception {
        mvc.perform(get("/branches/numbers").param("a", "731").param("b", "9004"))
                .andExpect(status().isOk())
                .andExpect(content().string("magic number"));
    }

    @Test
    @DisplayName("GET /branches/numbers answers 200 when a is 731 and b is 9001")
    void numbers_whenAIs731AndBIs9001_returnsOk() throws Exception {
        mvc.perform(get("/branches/numbers").param("a", "731").param("b", "9001"))
                .andExpect(status().isOk())
                .andExpect(content().string("narrow window"));
    }

    @Test
    @DisplayName("GET /branches/texts answers 200")
    void texts_returnsOk() throws Exception {
        mvc.perform(get("/branches/texts").param("code", "A100"))
                .andExpect(status().isOk())
                .andExpect(content().string("unknown"));
    }

    @Test
    @DisplayName("GET /branches/texts answers 200 when code is \"INV-\"")
    void texts_whenCodeIsInv_returnsOk() throws Exception {
        mvc.perform(get("/branches/texts").param("code", "INV-"))
                .andExpect(status().isOk())
                .andExpect(content().string("other invoice"));
    }

    @Test
    @DisplayName("GET /branches/texts answers 200 when code is \"tungsten\"")
    void texts_whenCodeIsTungsten_returnsOk() throws Exception {
        mvc.perform(get("/branches/texts").param("code", "tungsten"))
                .andExpect(status().isOk())
                .andExpect(content().string("a metal"));
    }

    @Test
    @DisplayName("GET /branches/texts answers 200 when code is \"saffron\"")
    void texts_whenCodeIsSaffron_returnsOk() throws Exception {
        mvc.perform(get("/branches/texts").param("code", "saffron"))
                .andExpect(status().isOk())
                .andExpect(content().string("a spice"));
    }

    @Test
    @DisplayName("GET /branches/texts answers 200 when code is \"INV-A100/EU\"")
    void texts_whenCodeIsInvA100Eu_returnsOk() throws Exception {
        mvc.perform(get("/branches/texts").param("code", "INV-A100/EU"))
                .andExpect(status().isOk())
                .andExpect(content().string("european invoice"));
    }

    @Test
    @DisplayName("GET /branches/texts answers 200 when code is \"aaa11x\"")
    void texts_whenCodeIsAaa11x_returnsOk() throws Exception {
        mvc.perform(get("/branches/texts").param("code", "aaa11x"))
                .andExpect(status().isOk())
                .andExpect(content().string("batch code"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:V4mCT KHBol:gWLg6 YZyqI:cpl9k mAUup:nIkEJ eFVpL:EEhxw R9Giw:F5d3H
// QcF6L:K8TmF 5h3un:9XvtE CJftK:3sg0F Vym3d:xX6nc vmLwM:CoqSV 19h3S:rbKqr
