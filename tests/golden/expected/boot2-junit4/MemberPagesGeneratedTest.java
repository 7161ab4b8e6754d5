package com.example.club;

import java.util.Collections;
import java.util.Optional;

import com.example.club.api.ApiConfig;
import com.example.club.api.TokenInterceptor;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.mockito.ArgumentCaptor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.test.mock.mockito.MockBean;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.junit4.SpringRunner;
import org.springframework.test.web.servlet.MockMvc;

import static com.example.club.generated.Fixtures.aMember;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasProperty;
import static org.hamcrest.Matchers.is;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.model;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.redirectedUrl;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.view;

@RunWith(SpringRunner.class)
@WebMvcTest
@ContextConfiguration(classes = {MemberPages.class, ApiConfig.class, TokenInterceptor.class})
public class MemberPagesGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockBean
    private MemberRepository memberRepository;

    /** GET /members/join shows join */
    @Test
    public void form_showsJoin() throws Exception {
        mvc.perform(get("/members/join").header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("join"))
                .andExpect(model().attributeExists("member"));
    }

    /** POST /members/join redirects */
    @Test
    public void join_redirects() throws Exception {
        when(memberRepository.existsByEmail("alice@example.com")).thenReturn(false);

        mvc.perform(post("/members/join")
                        .param("name", "Maple")
                        .param("email", "alice@example.com")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isFound())
                .andExpect(redirectedUrl("/members/welcome"));

        ArgumentCaptor<Member> insertedMember = ArgumentCaptor.forClass(Member.class);
        verify(memberRepository).insert(insertedMember.capture());
        assertThat(insertedMember.getValue().getName()).isEqualTo("Maple");
        assertThat(insertedMember.getValue().getEmail()).isEqualTo("alice@example.com");
    }

    /** POST /members/join rejects the form when name is blank */
    @Test
    public void join_whenNameIsBlank_isRejected() throws Exception {
        mvc.perform(post("/members/join")
                        .param("name", " ")
                        .param("email", "alice@example.com")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("join"))
                .andExpect(model().attributeHasFieldErrorCode("member", "name", "NotBlank"));

        verify(memberRepository, never()).insert(any());
    }

    /** POST /members/join rejects the form when name is too long */
    @Test
    public void join_whenNameIsTooLong_isRejected() throws Exception {
        mvc.perform(post("/members/join")
                        .param("name", String.join("", Collections.nCopies(31, "a")))
                        .param("email", "alice@example.com")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("join"))
                .andExpect(model().attributeHasFieldErrorCode("member", "name", "Size"));

        verify(memberRepository, never()).insert(any());
    }

    /** POST /members/join rejects the form when email is empty */
    @Test
    public void join_whenEmailIsEmpty_isRejected() throws Exception {
        mvc.perform(post("/members/join")
                        .param("name", "Maple")
                        .param("email", "")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("join"))
                .andExpect(model().attributeHasFieldErrorCode("member", "email", "NotBlank"));

        verify(memberRepository, never()).insert(any());
    }

    /** POST /members/join rejects the form when email is too long */
    @Test
    public void join_whenEmailIsTooLong_isRejected() throws Exception {
        mvc.perform(post("/members/join")
                        .param("name", "Maple")
                        .param("email", String.join("", Collections.nCopies(64, "a")) + "@bbbb.example.com")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("join"))
                .andExpect(model().attributeHasFieldErrorCode("member", "email", "Size"));

        verify(memberRepository, never()).insert(any());
    }

    /** POST /members/join rejects the form when email is malformed */
    @Test
    public void join_whenEmailIsMalformed_isRejected() throws Exception {
        mvc.perform(post("/members/join")
                        .param("name", "Maple")
                        .param("email", "not-email")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("join"))
                .andExpect(model().attributeHasFieldErrorCode("member", "email", "Email"));

        verify(memberRepository, never()).insert(any());
    }

    /** POST /members/join rejects the form when there is a member with that email */
    @Test
    public void join_whenThereIsAMemberWithThatEmail_isRejected() throws Exception {
        when(memberRepository.existsByEmail("alice@example.com")).thenReturn(true);

        mvc.perform(post("/members/join")
                        .param("name", "Maple")
                        .param("email", "alice@example.com")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("join"))
                .andExpect(model().attributeHasFieldErrorCode("member", "email", "taken"));

        verify(memberRepository, never()).insert(any());
    }

    /** POST /members/join redirects when the inputs are at their upper limits */
    @Test
    public void join_whenInputsAreAtTheirUpperLimits_redirects() throws Exception {
        when(memberRepository.existsByEmail("alice@example.com")).thenReturn(false);

        mvc.perform(post("/members/join")
                        .param("name", String.join("", Collections.nCopies(30, "a")))
                        .param("email", "alice@example.com")
                        .header("X-Token", "a1b2c3d4"))
                .andExpect(status().isFound());
    }

    /** GET /members/welcome answers 200 */
    @Test
    public void welcome_returnsOk() throws Exception {
        mvc.perform(get("/members/welcome")
                        .header("X-Token", "a1b2c3d4")
                        .sessionAttr("newcomer", "old-newcomer"))
                .andExpect(status().isOk())
                .andExpect(content().string("Welcome, old-newcomer"));
    }

    /** GET /members/{id:&#92;d+} shows member */
    @Test
    public void show_showsMember() throws Exception {
        when(memberRepository.findById(553L)).thenReturn(Optional.of(aMember()));

        mvc.perform(get("/members/{id}", 553).header("X-Token", "a1b2c3d4"))
                .andExpect(status().isOk())
                .andExpect(view().name("member"))
                .andExpect(model().attribute("member", hasProperty("id", is(553L))))
                .andExpect(model().attribute("member", hasProperty("name", is("Alicia Miller"))))
                .andExpect(model().attribute("dark", false));
    }

    /** GET /members/{id:&#92;d+} answers 404 when the member does not exist */
    @Test
    public void show_whenMemberDoesNotExist_returnsNotFound() throws Exception {
        when(memberRepository.findById(553L)).thenReturn(Optional.empty());

        mvc.perform(get("/members/{id}", 553).header("X-Token", "a1b2c3d4")).andExpect(status().isNotFound());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:3zpbJ XAeyc:W45KK e0w2i:ev4NB YheJN:5xUJm dj0SL:OofZb yIwho:oB4xN
// AoMBt:tjhQO d0iU7:hZrNf Z5hU4:xQrfR 2CcEa:XUwjV a9bSq:kq5LI uyc3w:1RZUR
// 70FTA:kKcPk xSh0h:lMBQE 6rdRm:isE9a
