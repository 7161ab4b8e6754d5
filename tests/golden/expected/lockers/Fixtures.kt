package com.example.lockers.generated.support

import com.example.lockers.Grams
import com.example.lockers.Locker
import com.example.lockers.Parcel
import com.example.lockers.Tariff
import com.jayway.jsonpath.JsonPath
import org.springframework.test.web.servlet.request.RequestPostProcessor
import java.time.Instant

/** The usual objects of the generated tests, and their helpers. */
internal object Fixtures {

    fun aLocker() = Locker(id = 696L, isBlocked = false, neighbours = mutableSetOf())

    fun aParcel() = Parcel(recipient = "alicia@example.com", weight = 7, locker = aLocker()).apply {
        id = 856L
        `in` = Instant.parse("2019-07-04T08:15:00Z")
    }

    /** Changes one field of the request's JSON body. Null leaves it out. */
    fun jsonField(path: String, value: Any?) = RequestPostProcessor { request ->
        val body = JsonPath.parse(request.contentAsByteArray?.decodeToString())
        val changed = if (value == null) body.delete(path) else body.set(path, value)
        request.setContent(changed.jsonString().toByteArray())
        request.removeHeader("Content-Length")
        request
    }

    fun withParcelId(parcel: Parcel): Parcel {
        parcel.id = 856L
        return parcel
    }

    fun aTariff() = Tariff(limit = Grams(10), tags = emptyList(), rank = 7.toShort())

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:LQf8v kuTWd:CTqvu XvC2O:EnP9D Sarm1:uXBTB zDFmN:boWoO WmvGs:5Ht6A
