package com.example.contexts.generated;

import com.example.contexts.AccountController;
import com.example.contexts.AccountRepository;
import com.example.contexts.BackOfficeController;
import com.example.contexts.PartnerController;
import com.example.contexts.TariffService;
import com.example.contexts.WelcomeService;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

/** The context that the web tests share, so that Spring starts only once for them. */
@WebMvcTest({AccountController.class, BackOfficeController.class, PartnerController.class})
@Import({TariffService.class, WelcomeService.class})
public abstract class WebTestBase {

    @Autowired
    protected MockMvc mvc;

    @MockitoBean
    protected AccountRepository accountRepository;

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:GLWRV XAeyc:xIuC1 90Rw6:U24jX
