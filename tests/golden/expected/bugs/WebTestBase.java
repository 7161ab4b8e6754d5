package com.example.library.generated;

import com.example.library.BookController;
import com.example.library.BookRepository;
import com.example.library.DeskController;
import com.example.library.KioskController;
import com.example.library.ReaderController;
import com.example.library.SecurityConfig;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

/** The context that the web tests share, so that Spring starts only once for them. */
@WebMvcTest({BookController.class, DeskController.class, KioskController.class, ReaderController.class})
@Import(SecurityConfig.class)
public abstract class WebTestBase {

    @Autowired
    protected MockMvc mvc;

    @MockitoBean
    protected BookRepository bookRepository;

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:f9LXY XAeyc:xIuC1 sEwpV:kHL4U
