package com.example.lockers.generated.support

import com.example.lockers.DoorController
import com.example.lockers.DoorRepository
import com.example.lockers.LockerRepository
import com.example.lockers.ParcelController
import com.example.lockers.ParcelRepository
import com.ninjasquad.springmockk.MockkBean
import io.mockk.every
import org.junit.jupiter.api.BeforeEach
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest
import org.springframework.test.web.servlet.MockMvc
import java.time.Clock
import java.time.Instant
import java.time.ZoneOffset

/** The context that the web tests share, so that Spring starts only once for them. */
@WebMvcTest(DoorController::class, ParcelController::class)
internal abstract class WebTestBase {

    @Autowired
    protected lateinit var mvc: MockMvc

    @MockkBean(relaxed = true)
    protected lateinit var clock: Clock

    @MockkBean(relaxed = true)
    protected lateinit var doorRepository: DoorRepository

    @MockkBean(relaxed = true)
    protected lateinit var lockerRepository: LockerRepository

    @MockkBean(relaxed = true)
    protected lateinit var parcelRepository: ParcelRepository

    @BeforeEach
    protected fun setUpCollaborators() {
        givenNow(clock, "2031-03-12T10:00:00Z")
    }

    /** Makes the mock of a clock stand still at this moment, in UTC. */
    private fun givenNow(clock: Clock, now: String) {
        val fixed = Clock.fixed(Instant.parse(now), ZoneOffset.UTC)
        every { clock.instant() } returns fixed.instant()
        every { clock.millis() } returns fixed.millis()
        every { clock.zone } returns fixed.zone
        every { clock.withZone(any()) } answers { fixed.withZone(firstArg()) }
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:XjcVl XAeyc:1n2TS gAza8:PnUO3 93xlr:5WEef eXGWQ:m98Cz hXhKu:Fa2jh
// OuboG:oZN4e QJUF0:zNMjS
