package com.example.helpdesk.ticket.generated;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Stream;

import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.example.helpdesk.common.Beans;
import com.example.helpdesk.common.ResultAdvice;
import com.example.helpdesk.security.Permissions;
import com.example.helpdesk.security.SecurityConfig;
import com.example.helpdesk.security.TokenFilter;
import com.example.helpdesk.security.TokenService;
import com.example.helpdesk.ticket.Ticket;
import com.example.helpdesk.ticket.TicketController;
import com.example.helpdesk.ticket.TicketMapper;
import com.example.helpdesk.ticket.TicketServiceImpl;
import org.apache.ibatis.builder.MapperBuilderAssistant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentCaptor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.test.mock.mockito.MockBean;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ValueOperations;
import org.springframework.http.MediaType;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.helpdesk.ticket.generated.Fixtures.aLoginUser;
import static com.example.helpdesk.ticket.generated.Fixtures.aTicket;
import static com.example.helpdesk.ticket.generated.Fixtures.jsonField;
import static com.example.helpdesk.ticket.generated.Fixtures.signedIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.authentication;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {TicketController.class, Beans.class, ResultAdvice.class, SecurityConfig.class,
        TokenFilter.class, TicketServiceImpl.class})
class TicketControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockBean
    private PasswordEncoder passwordEncoder;

    @MockBean(name = "permissions")
    private Permissions permissions;

    @MockBean
    private StringRedisTemplate stringRedisTemplate;

    @MockBean
    private TicketMapper ticketMapper;

    @MockBean
    private TokenService tokenService;

    @BeforeEach
    void setUpCollaborators() {
        TableInfoHelper.initTableInfo(new MapperBuilderAssistant(new MybatisConfiguration(), ""), Ticket.class);
    }

    private final RequestPostProcessor asUser = authentication(signedIn(aLoginUser(), "ROLE_USER"));

    @Test
    @DisplayName("GET /tickets answers 200")
    void search_returnsOk() throws Exception {
        when(permissions.has("ticket:read")).thenReturn(true);
        when(ticketMapper.selectList(any())).thenReturn(Arrays.asList(aTicket()));

        mvc.perform(get("/tickets").with(user("alice")).param("title", "Spring sale").param("priority", "4"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("ok"))
                .andExpect(jsonPath("$.data", hasSize(1)))
                .andExpect(jsonPath("$.data[0].id").value(867))
                .andExpect(jsonPath("$.data[0].title").value("Winter sale"))
                .andExpect(jsonPath("$.data[0].priority").value(3))
                .andExpect(jsonPath("$.data[0].reporterId").value(553))
                .andExpect(jsonPath("$.data[0].closed").value(false))
                .andExpect(jsonPath("$.*", hasSize(3)))
                .andExpect(jsonPath("$.data[0].*", hasSize(5)));
    }

    @Test
    @DisplayName("GET /tickets answers 401 when the caller is anonymous")
    void search_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/tickets").param("title", "Spring sale").param("priority", "4"))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /tickets answers 200 when there are no tickets")
    void search_whenThereAreNoTickets_returnsOk() throws Exception {
        when(permissions.has("ticket:read")).thenReturn(true);
        when(ticketMapper.selectList(any())).thenReturn(new ArrayList<>());

        mvc.perform(get("/tickets").with(user("alice")).param("title", "Spring sale").param("priority", "4"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.data", hasSize(0)));
    }

    @Test
    @DisplayName("GET /tickets still answers 200 when priority is empty")
    void search_whenPriorityIsEmpty_stillReturnsOk() throws Exception {
        when(permissions.has("ticket:read")).thenReturn(true);
        when(ticketMapper.selectList(any())).thenReturn(Arrays.asList(aTicket()));

        mvc.perform(get("/tickets").with(user("alice")).param("title", "Spring sale").param("priority", ""))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.data[0].priority").value(3));
    }

    @Test
    @DisplayName("GET /tickets fails with code 403 when the caller lacks the permission")
    void search_whenCallerLacksPermission_failsWithCode403() throws Exception {
        when(permissions.has("ticket:read")).thenReturn(false);

        mvc.perform(get("/tickets").with(user("alice")).param("title", "Spring sale").param("priority", "4"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(403))
                .andExpect(jsonPath("$.message").value("Not allowed"));
    }

    @Test
    @DisplayName("GET /tickets still answers 200 when title is missing")
    void search_whenTitleIsMissing_stillReturnsOk() throws Exception {
        when(permissions.has("ticket:read")).thenReturn(true);
        when(ticketMapper.selectList(any())).thenReturn(Arrays.asList(aTicket()));

        mvc.perform(get("/tickets").with(user("alice")).param("priority", "4"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.data[0].title").value("Winter sale"));
    }

    @Test
    @DisplayName("GET /tickets fails with code 400 when priority is not a number")
    void search_whenPriorityIsNotANumber_failsWithCode400() throws Exception {
        mvc.perform(get("/tickets").with(user("alice")).param("title", "Spring sale").param("priority", "abc"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(400))
                .andExpect(jsonPath("$.message").value("Invalid request"));
    }

    private MockHttpServletRequestBuilder reportRequest() {
        return post("/tickets")
                .contentType(MediaType.APPLICATION_JSON)
                .content("{\"title\": \"Spring sale\","
                        + " \"priority\": 3,"
                        + " \"reporterId\": 553,"
                        + " \"closed\": false}");
    }

    @Test
    @DisplayName("POST /tickets answers 200")
    void report_returnsOk() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        ValueOperations valueOperations = mock(ValueOperations.class);
        when(stringRedisTemplate.opsForValue()).thenReturn(valueOperations);

        mvc.perform(reportRequest().with(asUser).with(jsonField("reporterId", 8)))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("ok"))
                .andExpect(jsonPath("$.data.title").value("Spring sale"))
                .andExpect(jsonPath("$.data.priority").value(3))
                .andExpect(jsonPath("$.data.reporterId").value(553))
                .andExpect(jsonPath("$.data.closed").value(false))
                .andExpect(jsonPath("$.*", hasSize(3)))
                .andExpect(jsonPath("$.data.*", hasSize(5)));

        ArgumentCaptor<Ticket> insertedTicket = ArgumentCaptor.forClass(Ticket.class);
        verify(ticketMapper).insert(insertedTicket.capture());
        assertThat(insertedTicket.getValue().getTitle()).isEqualTo("Spring sale");
        assertThat(insertedTicket.getValue().getPriority()).isEqualTo(3);
        assertThat(insertedTicket.getValue().getReporterId()).isEqualTo(553L);
        assertThat(insertedTicket.getValue().isClosed()).isFalse();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("report_whenAnInputIsInvalid_failsWithCode400_cases")
    @DisplayName("POST /tickets fails with code 400 when an input is invalid")
    void report_whenAnInputIsInvalid_failsWithCode400(
            String condition, String field, Object value) throws Exception {
        mvc.perform(reportRequest().with(asUser).with(jsonField(field, value)))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(400))
                .andExpect(jsonPath("$.message").value("Invalid request"));
    }

    static Stream<Arguments> report_whenAnInputIsInvalid_failsWithCode400_cases() {
        return Stream.of(
                Arguments.of("title is blank", "title", " "),
                Arguments.of("title is too long", "title", String.join("", Collections.nCopies(81, "a"))),
                Arguments.of("priority is too small", "priority", 0),
                Arguments.of("priority is too large", "priority", 4));
    }

    @Test
    @DisplayName("POST /tickets answers 401 when the caller is anonymous")
    void report_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(reportRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /tickets answers 200 when the inputs are at their upper limits")
    void report_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        ValueOperations valueOperations = mock(ValueOperations.class);
        when(stringRedisTemplate.opsForValue()).thenReturn(valueOperations);

        mvc.perform(reportRequest()
                        .with(asUser)
                        .with(jsonField("title", String.join("", Collections.nCopies(80, "a")))))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200));
    }

    @Test
    @DisplayName("POST /tickets answers 200 when the inputs are at their lower limits")
    void report_whenInputsAreAtTheirLowerLimits_returnsOk() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        ValueOperations valueOperations = mock(ValueOperations.class);
        when(stringRedisTemplate.opsForValue()).thenReturn(valueOperations);

        mvc.perform(reportRequest().with(asUser).with(jsonField("priority", 1)))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200));
    }

    @Test
    @DisplayName("POST /tickets fails with code 429 when selectCount returns 5")
    void report_whenSelectCountReturns5_failsWithCode429() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        ValueOperations valueOperations = mock(ValueOperations.class);
        when(stringRedisTemplate.opsForValue()).thenReturn(valueOperations);
        when(ticketMapper.selectCount(any())).thenReturn(5L);

        mvc.perform(reportRequest().with(asUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(429))
                .andExpect(jsonPath("$.message").value("Too many open tickets"));

        verify(ticketMapper, never()).insert(any());
    }

    @Test
    @DisplayName("POST /tickets fails with code 423 when \"setting:read-only\" is \"on\"")
    void report_whenSettingReadOnlyIsOn_failsWithCode423() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        ValueOperations valueOperations = mock(ValueOperations.class);
        when(stringRedisTemplate.opsForValue()).thenReturn(valueOperations);
        doReturn("on").when(valueOperations).get("setting:read-only");

        mvc.perform(reportRequest().with(asUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(423))
                .andExpect(jsonPath("$.message").value("The helpdesk is closed for maintenance"));

        verify(ticketMapper, never()).insert(any());
    }

    @Test
    @DisplayName("POST /tickets still answers 200 when selectCount returns 4")
    void report_whenSelectCountReturns4_stillReturnsOk() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        ValueOperations valueOperations = mock(ValueOperations.class);
        when(stringRedisTemplate.opsForValue()).thenReturn(valueOperations);
        when(ticketMapper.selectCount(any())).thenReturn(4L);

        mvc.perform(reportRequest().with(asUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.data.title").value("Spring sale"));

        verify(ticketMapper).insert(any());
    }

    @Test
    @DisplayName("PUT /tickets/{id}/close answers 200")
    void close_returnsOk() throws Exception {
        Ticket ticket = aTicket();
        when(permissions.has("ticket:write")).thenReturn(true);
        when(ticketMapper.selectById(867L)).thenReturn(ticket);

        mvc.perform(put("/tickets/{id}/close", 867).with(asUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("ok"))
                .andExpect(jsonPath("$.*", hasSize(3)));

        verify(ticketMapper).updateById(ticket);
        assertThat(ticket.isClosed()).isTrue();
    }

    @Test
    @DisplayName("PUT /tickets/{id}/close answers 401 when the caller is anonymous")
    void close_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(put("/tickets/{id}/close", 867)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /tickets/{id}/close fails with code 404 when the ticket does not exist")
    void close_whenTicketDoesNotExist_failsWithCode404() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        when(ticketMapper.selectById(867L)).thenReturn(null);

        mvc.perform(put("/tickets/{id}/close", 867).with(asUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(404))
                .andExpect(jsonPath("$.message").value("No such ticket"));

        verify(ticketMapper, never()).updateById(any());
    }

    @Test
    @DisplayName("PUT /tickets/{id}/close fails with code 403 when the ticket's reporterId is another one")
    void close_whenTicketReporterIdIsAnotherOne_failsWithCode403() throws Exception {
        when(permissions.has("ticket:write")).thenReturn(true);
        Ticket ticket = aTicket();
        ticket.setReporterId(8L);
        when(ticketMapper.selectById(867L)).thenReturn(ticket);

        mvc.perform(put("/tickets/{id}/close", 867).with(asUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(403))
                .andExpect(jsonPath("$.message").value("Only the reporter closes a ticket"));

        verify(ticketMapper, never()).updateById(any());
    }

    @Test
    @DisplayName("DELETE /tickets/{id} answers 200")
    void delete_returnsOk() throws Exception {
        when(permissions.has("ticket:delete")).thenReturn(true);
        when(ticketMapper.deleteById(867L)).thenReturn(1);

        mvc.perform(delete("/tickets/{id}", 867).with(user("alice")))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("ok"))
                .andExpect(jsonPath("$.*", hasSize(3)));

        verify(ticketMapper).deleteById(867L);
    }

    @Test
    @DisplayName("DELETE /tickets/{id} answers 401 when the caller is anonymous")
    void delete_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(delete("/tickets/{id}", 867)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("DELETE /tickets/{id} fails with code 404 when deleteById changes no row")
    void delete_whenDeleteByIdChangesNoRow_failsWithCode404() throws Exception {
        when(permissions.has("ticket:delete")).thenReturn(true);
        when(ticketMapper.deleteById(867L)).thenReturn(0);

        mvc.perform(delete("/tickets/{id}", 867).with(user("alice")))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(404))
                .andExpect(jsonPath("$.message").value("No such ticket"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:aq1k1 XAeyc:W45KK Kazc1:We8rC uj8xw:NmxVH veO2q:yi431 3sQcs:HqNRV
// 5CMh2:UcK53 OuboG:s1OjO yW6Qf:A7nDZ eicm3:4b9xO msMix:dVgEF HGGa8:JIwFd
// 2jNiS:uU6QG EM0IA:AD7SZ GuTgJ:dbMsk wkZpg:wJeb8 jUDx0:COULe yPoRJ:RvD9u
// xUpQJ:UR2bm t9nYD:UrXCP oWbLG:rkKou eNnhW:BvIMZ KWDDJ:BfNS5 NZobn:o7cvA
// ao673:E0bB9 jWTtM:Z25TU i6ppJ:Ridwv ccW3m:h2pto 2frdx:JjpDK OQBly:qj0E6
// tDI3T:i6flv WoMbX:vrDAM EJA1r:mnneu
