package com.example.tickets

@JvmInline
value class Cents(val amount: Long)

sealed interface Seating {
    data class Numbered(val rows: Int) : Seating

    data object Standing : Seating
}

enum class Discount { NONE, STUDENT }

data class Show(
    val id: Long,
    val title: String,
    val price: Cents,
    val freeSeats: Int,
    val seating: Seating,
    val note: String? = null,
)

data class ShowView(val id: Long, val title: String, val price: Long, val seating: String, val note: String)

data class BookingRequest(val customer: String, val seats: Int = 1, val discount: Discount = Discount.NONE)

data class Booking(val customer: String, val seats: Int, val total: Long)

data class Review(val author: String, val stars: Int)

fun Show.toView() = ShowView(
    id = id,
    title = title,
    price = price.amount,
    seating = when (seating) {
        is Seating.Numbered -> "${seating.rows} rows"
        Seating.Standing -> "standing"
    },
    note = note ?: "",
)
