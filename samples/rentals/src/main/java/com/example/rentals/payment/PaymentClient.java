package com.example.rentals.payment;

import java.math.BigDecimal;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** Calls the payment provider, which treats a repeated request for one order as the same payment. */
@Component
public class PaymentClient {

    record Charge(String order, BigDecimal amount, String cardToken) {
    }

    record Refund(String chargeReference, BigDecimal amount) {
    }

    record Receipt(String reference) {
    }

    private final RestClient http;

    public PaymentClient(RestClient.Builder builder, @Value("${rentals.payments.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    /** Returns the provider's reference for the charge. */
    public String charge(String order, BigDecimal amount, String cardToken) {
        return post("/charges", new Charge(order, amount, cardToken));
    }

    /** Returns the provider's reference for the refund. */
    public String refund(String chargeReference, BigDecimal amount) {
        return post("/refunds", new Refund(chargeReference, amount));
    }

    private String post(String path, Object body) {
        try {
            Receipt receipt = http.post().uri(path).contentType(MediaType.APPLICATION_JSON).body(body)
                    .retrieve()
                    .onStatus(HttpStatus.PAYMENT_REQUIRED::isSameCodeAs, (request, response) -> {
                        throw new PaymentDeclinedException();
                    })
                    .body(Receipt.class);
            if (receipt == null || receipt.reference() == null) {
                throw new RestClientException("The answer holds no reference");
            }
            return receipt.reference();
        } catch (RestClientException e) {
            throw new PaymentUnavailableException(e);
        }
    }
}
