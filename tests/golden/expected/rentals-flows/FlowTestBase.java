package com.example.rentals.generated;

import com.example.rentals.RentalsApplication;
import com.example.rentals.payment.PaymentClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

/** The whole application on throw-away servers. Only what would leave the machine is a mock. */
@SpringBootTest(classes = RentalsApplication.class)
@AutoConfigureMockMvc
@ContextConfiguration(initializers = FlowContext.class)
@Isolated
@TestPropertySource(properties = {"rentals.payments.url=http://127.0.0.1:0",
        "rentals.token.secret=madeUpSecret8113000000000000000000000000000000000000000000000000000000000000000000000000"})
public abstract class FlowTestBase {

    @Autowired
    private FlowContext flowContext;

    @Autowired
    protected MockMvc mvc;

    @MockitoBean
    protected PaymentClient paymentClient;

    @BeforeEach
    protected void setUpCollaborators() {
        flowContext.reset();
    }

    @AfterAll
    public static void leaveApplication() {
        FlowContext.leave();
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:BExH8 8lchR:gW3pG XAeyc:xIuC1 fVY2k:hAwdg OuboG:QzVhF nEidl:TDtaA
