package com.example.rentals.generated;

import com.example.rentals.account.AccountRepository;
import com.example.rentals.account.AccountService;
import com.example.rentals.account.AuthController;
import com.example.rentals.account.ProfileController;
import com.example.rentals.equipment.EquipmentController;
import com.example.rentals.equipment.EquipmentRepository;
import com.example.rentals.equipment.EquipmentService;
import com.example.rentals.payment.PaymentClient;
import com.example.rentals.payment.PaymentRepository;
import com.example.rentals.payment.PaymentService;
import com.example.rentals.rental.RentalController;
import com.example.rentals.rental.RentalRepository;
import com.example.rentals.rental.RentalService;
import com.example.rentals.report.ReportController;
import com.example.rentals.report.RevenueReport;
import com.example.rentals.security.SecurityConfig;
import com.example.rentals.security.TokenService;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtEncoder;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

/** The context that the web tests share, so that Spring starts only once for them. */
@WebMvcTest({AuthController.class, ProfileController.class, EquipmentController.class, RentalController.class,
        ReportController.class})
@Import({AccountService.class, EquipmentService.class, PaymentService.class, RentalService.class,
        SecurityConfig.class, TokenService.class})
@TestPropertySource(properties = "rentals.token.secret=madeUpSecret8113000000000000000000000000000000000000000000000000000000000000000000000000")
public abstract class WebTestBase {

    @Autowired
    protected MockMvc mvc;

    @MockitoBean
    protected AccountRepository accountRepository;

    @MockitoBean
    protected EquipmentRepository equipmentRepository;

    @MockitoBean
    protected JwtDecoder jwtDecoder;

    @MockitoBean
    protected JwtEncoder jwtEncoder;

    @MockitoBean
    protected PasswordEncoder passwordEncoder;

    @MockitoBean
    protected PaymentClient paymentClient;

    @MockitoBean
    protected PaymentRepository paymentRepository;

    @MockitoBean
    protected RentalRepository rentalRepository;

    @MockitoBean
    protected RevenueReport revenueReport;

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:kGur0 XAeyc:xIuC1 90Rw6:U24jX Zs2jZ:xRAXH rvNLZ:k0OeC sq3PY:eHsUS
// Kazc1:z650t fVY2k:hAwdg BVpSE:HooWP 4lhka:rNd0Y aVXNP:M7uGl
