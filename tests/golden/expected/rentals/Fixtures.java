package com.example.rentals.generated;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.UUID;

import com.example.rentals.account.Account;
import com.example.rentals.account.Role;
import com.example.rentals.equipment.Category;
import com.example.rentals.equipment.Equipment;
import com.example.rentals.payment.Payment;
import com.example.rentals.payment.Payment.Kind;
import com.example.rentals.rental.Rental;
import com.example.rentals.rental.RentalPeriod;
import com.example.rentals.report.RevenueRow;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    /** A token with these claims: a key, its value, the next key and so on. */
    public static Jwt aJwtWith(Object... claims) {
        Jwt.Builder token = Jwt.withTokenValue("token").header("alg", "none");
        for (int i = 0; i < claims.length; i += 2) {
            token.claim((String) claims[i], claims[i + 1]);
        }
        return token.build();
    }

    public static Payment aPayment() {
        Payment payment = new Payment(461L, Kind.CHARGE, new BigDecimal("40.0"), "old-reference");
        ReflectionTestUtils.setField(payment, "id", 133L);
        return payment;
    }

    public static Account anAccount() {
        Account account = new Account("alicia@example.com", "old-password-hash", "Alicia Miller", Role.CUSTOMER);
        ReflectionTestUtils.setField(account, "id", UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"));
        account.setPhone("6085559876");
        return account;
    }

    public static Rental aRental() {
        Rental rental = new Rental(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"), anEquipment(), 3, aRentalPeriod(), new BigDecimal("40.0"), new BigDecimal("7.0"));
        ReflectionTestUtils.setField(rental, "id", 461L);
        rental.setDamageFee(new BigDecimal("41.0"));
        return rental;
    }

    public static RentalPeriod aRentalPeriod() {
        return new RentalPeriod(LocalDate.parse("2019-06-20"), LocalDate.parse("2019-06-20").plusDays(2));
    }

    public static Equipment anEquipment() {
        Equipment equipment = new Equipment();
        ReflectionTestUtils.setField(equipment, "id", 939L);
        equipment.setSku("A100");
        equipment.setName("Alder");
        equipment.setCategory(Category.POWER_TOOLS);
        equipment.setDailyRate(new BigDecimal("3.0"));
        equipment.setDeposit(new BigDecimal("7.0"));
        equipment.setStock(100);
        equipment.setRetired(false);
        return equipment;
    }

    /** Changes one field of the request's JSON body. Null leaves it out. */
    public static RequestPostProcessor jsonField(String path, Object value) {
        return request -> {
            DocumentContext body = JsonPath.parse(new String(request.getContentAsByteArray(), StandardCharsets.UTF_8));
            String changed = (value == null ? body.delete(path) : body.set(path, value)).jsonString();
            request.setContent(changed.getBytes(StandardCharsets.UTF_8));
            request.removeHeader("Content-Length");
            return request;
        };
    }

    public static RevenueRow aRevenueRow() {
        return new RevenueRow("POWER_TOOLS", new BigDecimal("6.0"), new BigDecimal("7.0"), new BigDecimal("8.0"));
    }

    /** Changes one parameter of the request. Null leaves it out. */
    public static RequestPostProcessor parameter(String name, String value) {
        return request -> {
            request.removeParameter(name);
            if (value != null) {
                request.setParameter(name, value);
            }
            return request;
        };
    }

    public static Rental withRentalId(Rental rental) {
        ReflectionTestUtils.setField(rental, "id", 461L);
        return rental;
    }

    public static Equipment withEquipmentId(Equipment equipment) {
        ReflectionTestUtils.setField(equipment, "id", 939L);
        return equipment;
    }

    /** Signs in a caller with this authority and these claims: a key, its value, the next key and so on. */
    public static RequestPostProcessor jwtWith(String authority, Object... claims) {
        return SecurityMockMvcRequestPostProcessors.jwt().jwt(aJwtWith(claims))
                .authorities(AuthorityUtils.createAuthorityList(authority));
    }

    public static Account withAccountId(Account account) {
        ReflectionTestUtils.setField(account, "id", UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"));
        return account;
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW LMntd:ZYfNE tTwQD:hcznO KPwD0:E1fUQ DAoam:P0UcB
// Vw3FB:xGUP4 927lc:QA0km 00YL9:wUifM J9POm:0dkYq AkC87:vBk4c mMYNK:tvqw0
// CEaEH:0EizZ TajpD:uIX08 ND8cN:CgSZk
