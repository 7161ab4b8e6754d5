package com.example.tickets

import java.util.concurrent.ConcurrentHashMap
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.asFlow
import org.springframework.stereotype.Repository

@Repository
class ShowRepository {
    private val shows = ConcurrentHashMap(mapOf(1L to Show(1, "Hamlet", Cents(2500), 80, Seating.Numbered(8))))

    fun find(id: Long): Show? = shows[id]

    fun all(): List<Show> = shows.values.toList()

    fun save(show: Show) {
        shows[show.id] = show
    }
}

@Repository
class ReviewRepository {
    private val reviews = mapOf(1L to listOf(Review("Ada", 5), Review("Ben", 3)))

    fun of(showId: Long): Flow<Review> = reviews[showId].orEmpty().asFlow()

    suspend fun latest(showId: Long): Review? = reviews[showId]?.lastOrNull()
}
