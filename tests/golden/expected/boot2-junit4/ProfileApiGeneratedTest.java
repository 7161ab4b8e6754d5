package com.example.club.api.generated;

import java.nio.charset.StandardCharsets;
import java.util.Optional;

import com.example.club.generated.WebTestBase;
import org.junit.Test;
import org.springframework.mock.web.MockMultipartFile;

import static com.example.club.generated.Fixtures.aMember;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.multipart;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

public class ProfileApiGeneratedTest extends WebTestBase {

    /** GET /api/profile answers 200 */
    @Test
    public void profile_returnsOk() throws Exception {
        when(memberRepository.findByToken("a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4")).thenReturn(Optional.of(aMember()));

        mvc.perform(get("/api/profile").header("X-Token", "a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(553))
                .andExpect(jsonPath("$.name").value("Alicia Miller"))
                .andExpect(jsonPath("$.email").value("alice@example.com"))
                .andExpect(jsonPath("$.*", hasSize(3)));
    }

    /** GET /api/profile answers 401 when there is no member with that token */
    @Test
    public void profile_whenThereIsNoMemberWithThatToken_returnsUnauthorized() throws Exception {
        when(memberRepository.findByToken("a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4")).thenReturn(Optional.empty());

        mvc.perform(get("/api/profile").header("X-Token", "a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4"))
                .andExpect(status().isUnauthorized());
    }

    /** GET /api/profile answers 401 when X-Token is "a1b2c3d4" */
    @Test
    public void profile_whenXTokenIsA1b2c3d4_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/profile").header("X-Token", "a1b2c3d4")).andExpect(status().isUnauthorized());
    }

    /** GET /api/profile answers 401 when X-Token is missing */
    @Test
    public void profile_whenXTokenIsMissing_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/profile")).andExpect(status().isUnauthorized());
    }

    /** POST /api/profile/photo answers 200 */
    @Test
    public void checkPhoto_returnsOk() throws Exception {
        when(memberRepository.findByToken("a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4")).thenReturn(Optional.of(aMember()));

        mvc.perform(multipart("/api/profile/photo")
                        .file(new MockMultipartFile("photo", "photo.png", "image/png", "content".getBytes(StandardCharsets.UTF_8)))
                        .header("X-Token", "a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(content().string("7 bytes from Alicia Miller"));
    }

    /** POST /api/profile/photo answers 400 when photo is empty */
    @Test
    public void checkPhoto_whenPhotoIsEmpty_returnsBadRequest() throws Exception {
        when(memberRepository.findByToken("a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4")).thenReturn(Optional.of(aMember()));

        mvc.perform(multipart("/api/profile/photo")
                        .file(new MockMultipartFile("photo", "photo.png", "image/png", "".getBytes(StandardCharsets.UTF_8)))
                        .header("X-Token", "a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4"))
                .andExpect(status().isBadRequest())
                .andExpect(content().string("The photo is empty"));
    }

    /** POST /api/profile/photo answers 415 when photo is named notes.txt */
    @Test
    public void checkPhoto_whenPhotoIsNamedNotesTxt_returnsUnsupportedMediaType() throws Exception {
        when(memberRepository.findByToken("a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4")).thenReturn(Optional.of(aMember()));

        mvc.perform(multipart("/api/profile/photo")
                        .file(new MockMultipartFile("photo", "notes.txt", "text/plain", "content".getBytes(StandardCharsets.UTF_8)))
                        .header("X-Token", "a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4"))
                .andExpect(status().isUnsupportedMediaType())
                .andExpect(content().string("Send a PNG"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:X44Gr CjwgW:CcMV4 TP4Tl:3M4UH 8qQjA:YRIlj BLrma:iqPMX 7Lk7q:lBFNH
// 3erfH:EESoy yeMAI:Sw9xW
