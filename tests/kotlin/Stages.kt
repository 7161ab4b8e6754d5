// Added to samples/kotlin-tickets by test_search.py, which also changes it to WebFlux.
package com.example.tickets

import jakarta.validation.Valid
import jakarta.validation.constraints.NotBlank
import java.time.Clock
import java.util.UUID
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.toList
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.stereotype.Repository
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RequestBody
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.reactive.function.server.awaitBody
import org.springframework.web.reactive.function.server.bodyAndAwait
import org.springframework.web.reactive.function.server.bodyValueAndAwait
import org.springframework.web.reactive.function.server.buildAndAwait
import org.springframework.web.reactive.function.server.coRouter
import org.springframework.web.reactive.function.server.queryParamOrNull
import org.springframework.web.reactive.function.server.router

data class Stage(val name: String, val seats: Int)

data class Visit(@field:NotBlank val guest: String, @field:NotBlank val language: String = "en")

class Rent(val priceOf: (Int) -> Long, val clock: Clock, val hours: Pair<Int, Int>, val remark: Any)

class Poster(val text: String) {
    val id: Long? = null
}

sealed interface Area {
    data class Halves(val left: Area, val right: Area) : Area

    data class Rows(val count: Int) : Area
}

@Repository
interface StageRepository {
    suspend fun find(name: String): Stage?

    suspend fun save(stage: Stage): Stage

    fun all(): Flow<Stage>

    fun rentOf(name: String): Rent

    fun save(poster: Poster): Poster

    fun posterOf(name: String): Poster

    fun areaOf(name: String): Area

    fun <T> locked(name: String, work: () -> T): T
}

@RestController
class StageController(private val stages: StageRepository) {
    @GetMapping("/rents/{name}")
    fun rent(@PathVariable name: String): String {
        val rent = stages.rentOf(name)
        return if (rent.priceOf(rent.hours.first) > 5000) "dear" else "cheap"
    }

    @GetMapping("/areas/{name}")
    fun rows(@PathVariable name: String) = stages.locked(name) { rowsIn(stages.areaOf(name)) }

    @GetMapping("/passes/{code}")
    fun pass(@PathVariable code: String) = when {
        code.startsWith("crew-") -> "crew"
        Regex("seat[0-9]{3}").matches(code) -> "seated"
        runCatching { UUID.fromString(code) }.isSuccess -> "guest"
        else -> "unknown"
    }

    @PostMapping("/posters/{name}/copies")
    fun copy(@PathVariable name: String): String {
        val original = stages.posterOf(name)
        return "${original.id!!} to ${stages.save(Poster(original.text)).id!!}"
    }

    @PostMapping("/visits")
    suspend fun visit(@Valid @RequestBody visit: Visit) = "${visit.guest} ${visit.language}"

    @PostMapping("/tours")
    suspend fun tour(@RequestBody tour: Flow<Stage>) = tour.toList().sumOf { it.seats }

    private fun rowsIn(area: Area): Int = when (area) {
        is Area.Halves -> rowsIn(area.left) + rowsIn(area.right)
        is Area.Rows -> area.count
    }
}

@Configuration
class StageRoutes {
    @Bean
    fun routes(stages: StageRepository) = coRouter {
        "/stages".nest {
            GET("") { ok().bodyAndAwait(stages.all()) }
            GET("/{name}") { request ->
                val stage = stages.find(request.pathVariable("name"))
                when {
                    stage == null -> notFound().buildAndAwait()
                    request.queryParamOrNull("view") == "short" -> ok().bodyValueAndAwait(stage.name)
                    else -> ok().bodyValueAndAwait(stage)
                }
            }
            POST("") {
                val stage = it.awaitBody<Stage>()
                if (stage.seats > 900) badRequest().buildAndAwait() else ok().bodyValueAndAwait(stages.save(stage))
            }
        }
        filter { request, next -> next(request) }
    }

    @Bean
    fun hours() = router {
        GET("/hours") { ok().bodyValue("all day") }
    }
}
