package com.example.tickets

import org.springframework.http.HttpStatus
import org.springframework.stereotype.Service
import org.springframework.web.server.ResponseStatusException

object Prices {
    fun total(price: Cents, seats: Int, discount: Discount): Long = when (discount) {
        Discount.NONE -> price.amount * seats
        Discount.STUDENT -> price.amount * seats / 2
    }
}

@Service
class BoxOffice(private val shows: ShowRepository) {
    fun show(id: Long): Show = shows.find(id) ?: throw ResponseStatusException(HttpStatus.NOT_FOUND)

    fun search(title: String?, limit: Int = 20): List<Show> =
        shows.all().filter { title == null || it.title == title }.take(limit)

    fun book(showId: Long, request: BookingRequest): Booking {
        if (request.seats < 1 || request.seats > MAX_SEATS) {
            throw ResponseStatusException(HttpStatus.BAD_REQUEST)
        }
        val show = show(showId)
        if (show.freeSeats < request.seats) {
            throw ResponseStatusException(HttpStatus.CONFLICT)
        }
        shows.save(show.copy(freeSeats = show.freeSeats - request.seats))
        return Booking(request.customer, request.seats, Prices.total(show.price, request.seats, request.discount))
    }

    companion object {
        const val MAX_SEATS = 10
    }
}
