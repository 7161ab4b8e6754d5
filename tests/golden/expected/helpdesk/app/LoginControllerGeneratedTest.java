package com.example.helpdesk.login.generated;

import java.time.Duration;
import java.util.stream.Stream;

import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.example.helpdesk.common.Beans;
import com.example.helpdesk.common.ResultAdvice;
import com.example.helpdesk.login.Agent;
import com.example.helpdesk.login.AgentMapper;
import com.example.helpdesk.login.LoginController;
import com.example.helpdesk.security.SecurityConfig;
import com.example.helpdesk.security.TokenFilter;
import com.example.helpdesk.security.TokenService;
import org.apache.ibatis.builder.MapperBuilderAssistant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.test.mock.mockito.MockBean;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ValueOperations;
import org.springframework.http.MediaType;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;

import static com.example.helpdesk.login.generated.Fixtures.aLoginUser;
import static com.example.helpdesk.login.generated.Fixtures.anAgent;
import static com.example.helpdesk.login.generated.Fixtures.jsonField;
import static com.example.helpdesk.login.generated.Fixtures.signedIn;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.authentication;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.csrf;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {LoginController.class, Beans.class, ResultAdvice.class, SecurityConfig.class,
        TokenFilter.class, TokenService.class})
@TestPropertySource(properties = "helpdesk.token-secret=madeUpTokenSecret90f50000000000000000000000000000000000000000000000000000000000000000000")
class LoginControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockBean
    private AgentMapper agentMapper;

    @MockBean
    private PasswordEncoder passwordEncoder;

    @MockBean
    private StringRedisTemplate stringRedisTemplate;

    @BeforeEach
    void setUpCollaborators() {
        TableInfoHelper.initTableInfo(new MapperBuilderAssistant(new MybatisConfiguration(), ""), Agent.class);
    }

    private MockHttpServletRequestBuilder loginRequest() {
        return post("/session/login")
                .contentType(MediaType.APPLICATION_JSON)
                .content("{\"name\": \"Maple\", \"password\": \"S3cret-pass!\"}");
    }

    @Test
    @DisplayName("POST /session/login answers 200")
    void login_returnsOk() throws Exception {
        when(agentMapper.selectOne(any())).thenReturn(anAgent());
        when(passwordEncoder.matches("S3cret-pass!", "old-password-hash")).thenReturn(true);
        ValueOperations valueOperations = mock(ValueOperations.class);
        when(stringRedisTemplate.opsForValue()).thenReturn(valueOperations);

        mvc.perform(loginRequest().with(user("alice")).with(csrf()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("ok"))
                .andExpect(jsonPath("$.data").isString())
                .andExpect(jsonPath("$.*", hasSize(3)));

        verify(valueOperations).set(any(String.class), eq("885|old-permissions|Sequoia"), any(Duration.class));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("login_whenAnInputIsInvalid_failsWithCode400_cases")
    @DisplayName("POST /session/login fails with code 400 when an input is invalid")
    void login_whenAnInputIsInvalid_failsWithCode400(
            String condition, String field, Object value) throws Exception {
        mvc.perform(loginRequest().with(jsonField(field, value)))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(400))
                .andExpect(jsonPath("$.message").value("Invalid request"));
    }

    static Stream<Arguments> login_whenAnInputIsInvalid_failsWithCode400_cases() {
        return Stream.of(
                Arguments.of("name is blank", "name", " "),
                Arguments.of("password is blank", "password", " "));
    }

    @Test
    @DisplayName("POST /session/login fails with code 401 when the agent does not exist")
    void login_whenAgentDoesNotExist_failsWithCode401() throws Exception {
        when(agentMapper.selectOne(any())).thenReturn(null);

        mvc.perform(loginRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(401))
                .andExpect(jsonPath("$.message").value("Wrong name or password"));
    }

    @Test
    @DisplayName("POST /session/login fails with code 401 when the password is wrong")
    void login_whenPasswordIsWrong_failsWithCode401() throws Exception {
        when(agentMapper.selectOne(any())).thenReturn(anAgent());
        when(passwordEncoder.matches("S3cret-pass!", "old-password-hash")).thenReturn(false);

        mvc.perform(loginRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(401))
                .andExpect(jsonPath("$.message").value("Wrong name or password"));
    }

    @Test
    @DisplayName("GET /session/me answers 200")
    void me_returnsOk() throws Exception {
        mvc.perform(get("/session/me").with(authentication(signedIn(aLoginUser(), "ROLE_USER"))))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("ok"))
                .andExpect(jsonPath("$.data.id").value(553))
                .andExpect(jsonPath("$.data.name").value("Alicia Miller"))
                .andExpect(jsonPath("$.data.permissions", hasSize(0)))
                .andExpect(jsonPath("$.*", hasSize(3)))
                .andExpect(jsonPath("$.data.*", hasSize(3)));
    }

    @Test
    @DisplayName("GET /session/me answers 401 when the caller is anonymous")
    void me_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/session/me")).andExpect(status().isUnauthorized());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:mQDii XAeyc:W45KK 3KREp:qWx41 Kazc1:We8rC veO2q:yi431 OuboG:8CQgn
// Mbz54:MCBsn HL96p:0aXA5 bU4A0:6eebr GW1rR:mMvm5 HtITu:jtd57 bwsiG:4OD96
// d9AAZ:wCZWu QPb6F:cLnWi
