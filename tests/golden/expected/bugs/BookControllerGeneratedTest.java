package com.example.library.generated;

import java.util.List;
import java.util.Optional;

import com.example.library.Book;
import com.example.library.BookController;
import com.example.library.BookRepository;
import com.example.library.SecurityConfig;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.http.MediaType;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

import static com.example.library.generated.Fixtures.aBook;
import static com.example.library.generated.Fixtures.withBookId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.csrf;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest(BookController.class)
@Import(SecurityConfig.class)
class BookControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private BookRepository bookRepository;

    @Test
    @DisplayName("GET /books/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(bookRepository.findById(7L)).thenReturn(Optional.of(aBook()));

        mvc.perform(get("/books/{id}", 7))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.title").value("Winter sale"));
    }

    @Test
    @DisplayName("GET /books/newest answers 200")
    void newest_returnsOk() throws Exception {
        when(bookRepository.findTop10ByOrderByIdDesc()).thenReturn(List.of(aBook()));

        mvc.perform(get("/books/newest"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.title").value("Winter sale"));
    }

    @Test
    @DisplayName("POST /books answers 200")
    void add_returnsOk() throws Exception {
        when(bookRepository.save(any())).thenAnswer(call -> withBookId(call.getArgument(0)));

        mvc.perform(post("/books")
                        .with(user("alice").roles("LIBRARIAN"))
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.title").value("Spring sale"));

        ArgumentCaptor<Book> savedBook = ArgumentCaptor.forClass(Book.class);
        verify(bookRepository).save(savedBook.capture());
        assertThat(savedBook.getValue().getTitle()).isEqualTo("Spring sale");
    }

    @Test
    @DisplayName("POST /books answers 401 when the caller is anonymous")
    void add_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/books")
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /books answers 403 when the caller lacks the role")
    void add_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(post("/books")
                        .with(user("alice").roles("GUEST"))
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /books answers 403 when the CSRF token is missing")
    void add_whenCsrfTokenIsMissing_returnsForbidden() throws Exception {
        mvc.perform(post("/books")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 200")
    void rename_returnsOk() throws Exception {
        when(bookRepository.findById(7L)).thenReturn(Optional.of(aBook()));
        when(bookRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(put("/books/{id}", 7)
                        .with(user("alice").roles("LIBRARIAN"))
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.title").value("Spring sale"));

        ArgumentCaptor<Book> savedBook = ArgumentCaptor.forClass(Book.class);
        verify(bookRepository).save(savedBook.capture());
        assertThat(savedBook.getValue().getId()).isEqualTo(7L);
        assertThat(savedBook.getValue().getTitle()).isEqualTo("Spring sale");
    }

    @Test
    @DisplayName("PUT /books/{id} answers 400 when title is empty")
    void rename_whenTitleIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(put("/books/{id}", 7)
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": ""}
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 400 when title is too long")
    void rename_whenTitleIsTooLong_returnsBadRequest() throws Exception {
        mvc.perform(put("/books/{id}", 7)
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "<many>"}
                                """.replace("<many>", "a".repeat(81))))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 401 when the caller is anonymous")
    void rename_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(put("/books/{id}", 7)
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 403 when the caller lacks the role")
    void rename_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(put("/books/{id}", 7)
                        .with(user("alice").roles("GUEST"))
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 404 when the book does not exist")
    void rename_whenBookDoesNotExist_returnsNotFound() throws Exception {
        when(bookRepository.findById(7L)).thenReturn(Optional.empty());

        mvc.perform(put("/books/{id}", 7)
                        .with(user("alice").roles("LIBRARIAN"))
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"title": "Spring sale"}
                                """))
                .andExpect(status().isNotFound());

        verify(bookRepository, never()).save(any());
    }

    @Test
    @DisplayName("DELETE /books/{id} answers 200")
    void delete_returnsOk() throws Exception {
        mvc.perform(delete("/books/{id}", 7).with(csrf()))
                .andExpect(status().isOk())
                .andExpect(content().string(""));

        verify(bookRepository).deleteById(7L);
    }

    @Test
    @DisplayName("GET /books/inventory answers 200")
    void inventory_returnsOk() throws Exception {
        when(bookRepository.count()).thenReturn(1L);

        mvc.perform(get("/books/inventory"))
                .andExpect(status().isOk())
                .andExpect(content().string("1"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:TStv4 XAeyc:W45KK sEwpV:Pl9Vn 7RGM3:rXBA9 kGkZp:HyFdP UdSrB:dSELJ
// 1EqJ5:3ebAu pDjym:MFvPz FNCIx:lL5ks Lr3pY:4UnDD fNfzP:dy827 M1xTs:xk0qB
// XGStO:AOs9c rgk0I:FsEJY 15d7G:cccoW tDI3T:MD1Vq eohpy:GvEtO
