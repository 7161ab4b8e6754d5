package com.example.lockers.generated

import com.example.lockers.Parcel
import com.example.lockers.generated.support.Fixtures.aLocker
import com.example.lockers.generated.support.Fixtures.aParcel
import com.example.lockers.generated.support.Fixtures.jsonField
import com.example.lockers.generated.support.Fixtures.withParcelId
import com.example.lockers.generated.support.WebTestBase
import io.mockk.every
import io.mockk.slot
import io.mockk.verify
import org.assertj.core.api.Assertions.assertThat
import org.hamcrest.Matchers.hasSize
import org.junit.jupiter.api.DisplayName
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.Arguments
import org.junit.jupiter.params.provider.MethodSource
import org.springframework.http.MediaType
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post
import org.springframework.test.web.servlet.result.MockMvcResultMatchers.content
import org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath
import org.springframework.test.web.servlet.result.MockMvcResultMatchers.status
import java.time.Instant
import java.util.Optional

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
internal class ParcelControllerGeneratedTest : WebTestBase() {

    private fun deliverRequest(): MockHttpServletRequestBuilder =
        post("/parcels")
            .contentType(MediaType.APPLICATION_JSON)
            .content("""
                {
                  "recipient": "alice@example.com",
                  "weight": 5,
                  "lockerId": 696
                }
                """.trimIndent())

    @Test
    @DisplayName("POST /parcels answers 200")
    fun deliver_returnsOk() {
        every { lockerRepository.findById(696L) } returns Optional.of(aLocker())
        every { parcelRepository.findFirstByLocker(any()) } returns null
        every { parcelRepository.save(any()) } answers { withParcelId(firstArg()) }

        mvc.perform(deliverRequest())
            .andExpect(status().isOk())
            .andExpect(content().string("856"))

        val savedParcel = slot<Parcel>()
        verify(exactly = 1) { parcelRepository.save(capture(savedParcel)) }
        assertThat(savedParcel.captured.recipient).isEqualTo("alice@example.com")
        assertThat(savedParcel.captured.weight).isEqualTo(5)
        assertThat(savedParcel.captured.locker?.id).isEqualTo(696L)
        assertThat(savedParcel.captured.`in`).isEqualTo(Instant.parse("2031-03-12T10:00:00Z"))
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("deliver_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /parcels answers 400 when an input is invalid")
    fun deliver_whenAnInputIsInvalid_returnsBadRequest(
        condition: String,
        field: String,
        value: Any?,
    ) {
        mvc.perform(deliverRequest().with(jsonField(field, value))).andExpect(status().isBadRequest())
    }

    fun deliver_whenAnInputIsInvalid_returnsBadRequest_cases() = listOf(
        Arguments.of("recipient is blank", "recipient", " "),
        Arguments.of("weight is too small", "weight", 0),
        Arguments.of("weight is too large", "weight", 5001),
    )

    @Test
    @DisplayName("POST /parcels answers 404 when the locker does not exist")
    fun deliver_whenLockerDoesNotExist_returnsNotFound() {
        every { lockerRepository.findById(696L) } returns Optional.empty()

        mvc.perform(deliverRequest()).andExpect(status().isNotFound())

        verify(exactly = 0) { parcelRepository.save(any()) }
    }

    @Test
    @DisplayName("POST /parcels answers 200 when the inputs are at their upper limits")
    fun deliver_whenInputsAreAtTheirUpperLimits_returnsOk() {
        every { lockerRepository.findById(696L) } returns Optional.of(aLocker())
        every { parcelRepository.findFirstByLocker(any()) } returns null
        every { parcelRepository.save(any()) } answers { withParcelId(firstArg()) }

        mvc.perform(deliverRequest().with(jsonField("weight", 5000))).andExpect(status().isOk())
    }

    @Test
    @DisplayName("POST /parcels answers 200 when the inputs are at their lower limits")
    fun deliver_whenInputsAreAtTheirLowerLimits_returnsOk() {
        every { lockerRepository.findById(696L) } returns Optional.of(aLocker())
        every { parcelRepository.findFirstByLocker(any()) } returns null
        every { parcelRepository.save(any()) } answers { withParcelId(firstArg()) }

        mvc.perform(deliverRequest().with(jsonField("weight", 1))).andExpect(status().isOk())
    }

    @Test
    @DisplayName("POST /parcels answers 409 when there is a parcel with that locker")
    fun deliver_whenThereIsAParcelWithThatLocker_returnsConflict() {
        every { lockerRepository.findById(696L) } returns Optional.of(aLocker())
        every { parcelRepository.findFirstByLocker(any()) } returns aParcel()

        mvc.perform(deliverRequest()).andExpect(status().isConflict())

        verify(exactly = 0) { parcelRepository.save(any()) }
    }

    @Test
    @DisplayName("POST /parcels answers 409 when the locker's isBlocked is true")
    fun deliver_whenLockerIsBlockedIsTrue_returnsConflict() {
        every { lockerRepository.findById(696L) } returns Optional.of(aLocker().apply { isBlocked = true })

        mvc.perform(deliverRequest()).andExpect(status().isConflict())

        verify(exactly = 0) { parcelRepository.save(any()) }
    }

    @Test
    @DisplayName("GET /parcels answers 200")
    fun labels_returnsOk() {
        every { parcelRepository.findByRecipient("alice@example.com") } returns listOf(
            Parcel(recipient = "alice@example.com", weight = 7, locker = aLocker()).apply {
                id = 856L
                `in` = Instant.parse("2019-07-04T08:15:00Z")
            },
        )

        mvc.perform(get("/parcels").param("recipient", "alice@example.com"))
            .andExpect(status().isOk())
            .andExpect(jsonPath("$", hasSize<Any>(1)))
            .andExpect(jsonPath("$[0]").value("\${alice@example.com, 7 g}"))
    }

    @Test
    @DisplayName("GET /parcels answers 200 when there are no matching parcels")
    fun labels_whenThereAreNoMatchingParcels_returnsOk() {
        every { parcelRepository.findByRecipient("alice@example.com") } returns emptyList()

        mvc.perform(get("/parcels").param("recipient", "alice@example.com"))
            .andExpect(status().isOk())
            .andExpect(jsonPath("$", hasSize<Any>(0)))
    }

    @Test
    @DisplayName("POST /lockers/{id}/block answers 200")
    fun block_returnsOk() {
        val locker = aLocker()
        every { lockerRepository.save(any()) } answers { firstArg() }
        every { lockerRepository.findById(696L) } returns Optional.of(locker)

        mvc.perform(post("/lockers/{id}/block", 696))
            .andExpect(status().isOk())
            .andExpect(content().string(""))

        verify(exactly = 1) { lockerRepository.save(locker) }
        assertThat(locker.isBlocked).isTrue()
    }

    @Test
    @DisplayName("POST /lockers/{id}/block answers 404 when the locker does not exist")
    fun block_whenLockerDoesNotExist_returnsNotFound() {
        every { lockerRepository.findById(696L) } returns Optional.empty()

        mvc.perform(post("/lockers/{id}/block", 696)).andExpect(status().isNotFound())

        verify(exactly = 0) { lockerRepository.save(any()) }
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:UQkC5 TWgND:DOPJ2 PDtV8:a2koE A8tg7:DJvR7 BmrZL:hqugA 7bIgM:oKDIZ
// LHKX1:PkGk9 EKkrm:jjupP Ip8gh:sNGzN JIAcQ:uwMLH ryDxB:CWzwF 0EW7e:IRaNw
// 1tSK0:uRaAc bQIRk:I3Ejg
