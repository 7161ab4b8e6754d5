package com.example.library.generated;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import com.example.library.Book;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentCaptor;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.library.generated.Fixtures.aBook;
import static com.example.library.generated.Fixtures.jsonField;
import static com.example.library.generated.Fixtures.withBookId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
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

class BookControllerGeneratedTest extends WebTestBase {

    private final RequestPostProcessor asLibrarian = user("alice").roles("LIBRARIAN");

    @Test
    @DisplayName("GET /books/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(bookRepository.findById(761L)).thenReturn(Optional.of(aBook()));

        mvc.perform(get("/books/{id}", 761))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(761))
                .andExpect(jsonPath("$.title").value("Winter sale"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("GET /books/newest answers 200")
    void newest_returnsOk() throws Exception {
        when(bookRepository.findTop10ByOrderByIdDesc()).thenReturn(List.of(aBook()));

        mvc.perform(get("/books/newest"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(761))
                .andExpect(jsonPath("$.title").value("Winter sale"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    private MockHttpServletRequestBuilder addRequest() {
        return post("/books")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"title": "Spring sale"}
                        """);
    }

    @Test
    @DisplayName("POST /books answers 200")
    void add_returnsOk() throws Exception {
        when(bookRepository.save(any())).thenAnswer(call -> withBookId(call.getArgument(0)));

        mvc.perform(addRequest().with(asLibrarian).with(csrf()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(761))
                .andExpect(jsonPath("$.title").value("Spring sale"))
                .andExpect(jsonPath("$.*", hasSize(2)));

        ArgumentCaptor<Book> savedBook = ArgumentCaptor.forClass(Book.class);
        verify(bookRepository).save(savedBook.capture());
        assertThat(savedBook.getValue().getTitle()).isEqualTo("Spring sale");
    }

    @Test
    @DisplayName("POST /books answers 401 when the caller is anonymous")
    void add_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(addRequest().with(csrf())).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /books answers 403 when the caller lacks the role")
    void add_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(addRequest().with(user("alice").roles("GUEST")).with(csrf())).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /books answers 403 when the CSRF token is missing")
    void add_whenCsrfTokenIsMissing_returnsForbidden() throws Exception {
        mvc.perform(addRequest().with(asLibrarian)).andExpect(status().isForbidden());
    }

    private MockHttpServletRequestBuilder renameRequest(Object id) {
        return put("/books/{id}", id)
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"title": "Spring sale"}
                        """);
    }

    @Test
    @DisplayName("PUT /books/{id} answers 200")
    void rename_returnsOk() throws Exception {
        Book book = aBook();
        when(bookRepository.findById(761L)).thenReturn(Optional.of(book));
        when(bookRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(renameRequest(761).with(asLibrarian).with(csrf()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(761))
                .andExpect(jsonPath("$.title").value("Spring sale"))
                .andExpect(jsonPath("$.*", hasSize(2)));

        verify(bookRepository).save(book);
        assertThat(book.getTitle()).isEqualTo("Spring sale");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rename_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("PUT /books/{id} answers 400 when an input is invalid")
    void rename_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(renameRequest(761).with(asLibrarian).with(csrf()).with(jsonField(field, value)))
                .andExpect(status().isBadRequest());
    }

    static Stream<Arguments> rename_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("title is blank", "title", " "),
                Arguments.of("title is too long", "title", "a".repeat(81)));
    }

    @Test
    @DisplayName("PUT /books/{id} answers 401 when the caller is anonymous")
    void rename_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(renameRequest(761).with(csrf())).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 403 when the caller lacks the role")
    void rename_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(renameRequest(761).with(user("alice").roles("GUEST")).with(csrf()))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 404 when the book does not exist")
    void rename_whenBookDoesNotExist_returnsNotFound() throws Exception {
        when(bookRepository.findById(761L)).thenReturn(Optional.empty());

        mvc.perform(renameRequest(761).with(asLibrarian).with(csrf())).andExpect(status().isNotFound());

        verify(bookRepository, never()).save(any());
    }

    @Test
    @DisplayName("PUT /books/{id} answers 200 when the inputs are at their upper limits")
    void rename_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(bookRepository.findById(761L)).thenReturn(Optional.of(aBook()));
        when(bookRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(renameRequest(761).with(asLibrarian).with(csrf()).with(jsonField("title", "a".repeat(80))))
                .andExpect(status().isOk());
    }

    @Test
    @DisplayName("DELETE /books/{id} answers 200")
    void delete_returnsOk() throws Exception {
        mvc.perform(delete("/books/{id}", 761).with(user("alice")).with(csrf()))
                .andExpect(status().isOk())
                .andExpect(content().string(""));

        verify(bookRepository).deleteById(761L);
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
// HIlrJ:wQGzx EheDl:QNLDh 7RGM3:o8nMA kGkZp:uvyHT ieX7L:V7UPN UdSrB:XXS0W
// 1EqJ5:NKTVQ pDjym:fDTCh FNCIx:OhySO 2Bend:YkX5w Lr3pY:al5LS QSkY5:Yo7t9
// CLxtN:xGODi XGStO:WwcoI rgk0I:Ppefu 15d7G:wKui9 i6xhA:GwKOv tDI3T:MfrAT
// eohpy:GvEtO
