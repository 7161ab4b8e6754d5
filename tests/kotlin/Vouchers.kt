// Added to samples/kotlin-tickets by test_audit.py: what is hard to reach from a test in Java.
package com.example.tickets

import org.springframework.beans.factory.annotation.Autowired
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.stereotype.Component
import org.springframework.stereotype.Repository
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RequestBody
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.servlet.function.ServerRequest
import org.springframework.web.servlet.function.ServerResponse
import org.springframework.web.servlet.function.router

@JvmInline
value class Code(val text: String)

class Voucher(val text: String = "", val remark: String? = null) {
    lateinit var owner: String
}

data class Redemption(val text: String, val isGift: Boolean, val neverRead: Review)

@Repository
interface VoucherRepository {
    fun find(code: Code): Voucher?

    fun getByText(text: String, onlyValid: Boolean = true): Voucher

    suspend fun delete(voucher: Voucher)
}

@RestController
class VoucherController {
    @Autowired
    private lateinit var vouchers: VoucherRepository

    @GetMapping("/vouchers/{code}")
    fun get(@PathVariable code: String) = vouchers.find(Code(code))

    @GetMapping("/codes/{code}")
    fun echo(@PathVariable code: Code) = code.text

    @PostMapping("/redemptions")
    suspend fun redeem(@RequestBody redemption: Redemption): String {
        val voucher = vouchers.getByText(redemption.text)
        if (redemption.isGift) {
            return "kept for ${voucher.owner}"
        }
        vouchers.delete(voucher)
        return voucher.remark ?: voucher.text
    }
}

@Component
class Doors {
    fun opening(request: ServerRequest) = ServerResponse.ok().body("gate ${request.pathVariable("gate")}")
}

@Configuration
class DoorRoutes {
    @Bean
    fun routes(doors: Doors) = router {
        "/doors".nest {
            GET("/{gate}", doors::opening)
            GET("") { ok().body("open") }
        }
    }
}
