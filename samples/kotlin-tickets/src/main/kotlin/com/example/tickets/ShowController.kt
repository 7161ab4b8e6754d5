package com.example.tickets

import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.filter
import org.springframework.http.HttpStatus
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RequestBody
import org.springframework.web.bind.annotation.RequestMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.ResponseStatus
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.server.ResponseStatusException

const val API = "/api"

@RestController
@RequestMapping("$API/shows")
class ShowController(private val boxOffice: BoxOffice, private val reviews: ReviewRepository) {
    @GetMapping
    fun search(@RequestParam title: String?) = boxOffice.search(title).map { it.toView() }

    @GetMapping("/{id}")
    fun get(@PathVariable id: Long) = boxOffice.show(id).toView()

    @PostMapping("/{id}/bookings")
    @ResponseStatus(HttpStatus.CREATED)
    fun book(@PathVariable id: Long, @RequestBody request: BookingRequest) = boxOffice.book(id, request)

    @GetMapping("/{id}/reviews")
    fun reviews(@PathVariable id: Long, @RequestParam minStars: Int = 1): Flow<Review> =
        reviews.of(id).filter { it.stars >= minStars }

    @GetMapping("/{id}/reviews/latest")
    suspend fun latestReview(@PathVariable id: Long): Review {
        return reviews.latest(id) ?: throw ResponseStatusException(HttpStatus.NOT_FOUND)
    }
}
