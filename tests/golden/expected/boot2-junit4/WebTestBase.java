package com.example.club.generated;

import com.example.club.MemberRepository;
import com.example.club.api.ApiConfig;
import com.example.club.api.ProfileApi;
import com.example.club.api.TokenInterceptor;
import org.junit.runner.RunWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.test.mock.mockito.MockBean;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.junit4.SpringRunner;
import org.springframework.test.web.servlet.MockMvc;

/** The context that the web tests share, so that Spring starts only once for them. */
@RunWith(SpringRunner.class)
@WebMvcTest
@ContextConfiguration(classes = {ProfileApi.class, ApiConfig.class, TokenInterceptor.class})
public abstract class WebTestBase {

    @Autowired
    protected MockMvc mvc;

    @MockBean
    protected MemberRepository memberRepository;

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:cEdCg XAeyc:xIuC1 e0w2i:hPaPm
