package com.example.inputs.boundary.generated;

import java.util.function.Consumer;

import com.example.inputs.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.SimpleTransactionStatus;
import org.springframework.transaction.support.TransactionCallback;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class OrderingControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("POST /supply/orders answers 200")
    void order_returnsOk() throws Exception {
        when(transactionTemplate.execute(any()))
                .thenAnswer(call -> call.<TransactionCallback<?>>getArgument(0).doInTransaction(new SimpleTransactionStatus()));

        mvc.perform(post("/supply/orders").param("quantity", "2"))
                .andExpect(status().isOk())
                .andExpect(content().string("by post"));
    }

    @Test
    @DisplayName("POST /supply/orders still answers 200 when quantity is 100")
    void order_whenQuantityIs100_stillReturnsOk() throws Exception {
        when(transactionTemplate.execute(any()))
                .thenAnswer(call -> call.<TransactionCallback<?>>getArgument(0).doInTransaction(new SimpleTransactionStatus()));

        mvc.perform(post("/supply/orders").param("quantity", "100"))
                .andExpect(status().isOk())
                .andExpect(content().string("by post"));
    }

    @Test
    @DisplayName("POST /supply/orders answers 200 when quantity is 101")
    void order_whenQuantityIs101_returnsOk() throws Exception {
        when(transactionTemplate.execute(any()))
                .thenAnswer(call -> call.<TransactionCallback<?>>getArgument(0).doInTransaction(new SimpleTransactionStatus()));

        mvc.perform(post("/supply/orders").param("quantity", "101"))
                .andExpect(status().isOk())
                .andExpect(content().string("by freight"));
    }

    @Test
    @DisplayName("POST /supply/orders/clear answers 200")
    void clear_returnsOk() throws Exception {
        doAnswer(call -> {
            call.<Consumer<TransactionStatus>>getArgument(0).accept(new SimpleTransactionStatus());
            return null;
        }).when(transactionTemplate).executeWithoutResult(any());

        mvc.perform(post("/supply/orders/clear"))
                .andExpect(status().isOk())
                .andExpect(content().string(""));

        verify(jdbcTemplate).execute("delete from stock");
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:aEXhl 6SVmW:1XlKb JceBi:1uA5t Raixg:HwJ9O yPmg7:JHPi3
