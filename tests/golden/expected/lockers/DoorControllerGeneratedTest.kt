package com.example.lockers.generated

import com.example.lockers.Grams
import com.example.lockers.Pin
import com.example.lockers.generated.support.Fixtures.aTariff
import com.example.lockers.generated.support.WebTestBase
import io.mockk.coEvery
import io.mockk.every
import io.mockk.verify
import org.junit.jupiter.api.DisplayName
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.asyncDispatch
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post
import org.springframework.test.web.servlet.result.MockMvcResultMatchers.content
import org.springframework.test.web.servlet.result.MockMvcResultMatchers.status

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
internal class DoorControllerGeneratedTest : WebTestBase() {

    @Test
    @DisplayName("POST /doors/{pin} answers 200")
    fun open_returnsOk() {
        every { doorRepository.weightBehind(Pin("4821")) } returns Grams(6)
        every { doorRepository.tariff } returns aTariff()

        mvc.perform(post("/doors/{pin}", "4821"))
            .andExpect(status().isOk())
            .andExpect(content().string("open"))

        verify(exactly = 1) { doorRepository.open(Pin("4821"), any()) }
    }

    @Test
    @DisplayName("POST /doors/{pin} still answers 200 when weightBehind returns 10")
    fun open_whenWeightBehindReturns10_stillReturnsOk() {
        every { doorRepository.weightBehind(Pin("4821")) } returns Grams(10)
        every { doorRepository.tariff } returns aTariff()

        mvc.perform(post("/doors/{pin}", "4821"))
            .andExpect(status().isOk())
            .andExpect(content().string("open"))

        verify(exactly = 1) { doorRepository.open(Pin("4821"), any()) }
    }

    @Test
    @DisplayName("POST /doors/{pin} answers 200 when the tariff's limit is 5")
    fun open_whenTariffLimitIs5_returnsOk() {
        every { doorRepository.weightBehind(Pin("4821")) } returns Grams(6)
        every { doorRepository.tariff } returns aTariff().copy(limit = Grams(5))

        mvc.perform(post("/doors/{pin}", "4821"))
            .andExpect(status().isOk())
            .andExpect(content().string("too heavy"))

        verify(exactly = 0) { doorRepository.open(any(), any()) }
    }

    @Test
    @DisplayName("POST /doors/{pin} answers 200 when weightBehind returns 11")
    fun open_whenWeightBehindReturns11_returnsOk() {
        every { doorRepository.weightBehind(Pin("4821")) } returns Grams(11)
        every { doorRepository.tariff } returns aTariff()

        mvc.perform(post("/doors/{pin}", "4821"))
            .andExpect(status().isOk())
            .andExpect(content().string("too heavy"))

        verify(exactly = 0) { doorRepository.open(any(), any()) }
    }

    @Test
    @DisplayName("GET /doors/open answers 200")
    fun countOpen_returnsOk() {
        coEvery { doorRepository.countOpen() } returns 1L

        val result = mvc.perform(get("/doors/open")).andReturn()
        mvc.perform(asyncDispatch(result))
            .andExpect(status().isOk())
            .andExpect(content().string("1"))
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:oNvVP uRZfM:VtLrN v4LXb:2HxhV KDdOM:v1Idr 69pRI:plVzr FWzv1:7cx2H
