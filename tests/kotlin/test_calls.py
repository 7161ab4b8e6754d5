"""Injection and calls in Kotlin, and between Kotlin and Java."""

import pytest

from tests.kotlin.projects import KOTLIN, calls, explained, kotlin_graph

PAYMENTS = """
    interface Pay {
        fun pay()
    }
    @Service("visa") class Card : Pay { override fun pay() {} }
    @Service @Primary class Cash : Pay { override fun pay() {} }
    """
SHOP = """
    package shop
    class Order(val id: Long, var note: String = draft()) {
        init { verify() }
        val total: Int
            get() = sum()
        var state = 0
            set(value) { verify() }
        val label by lazy { sum() }
        fun sum() = 1
        fun verify() {}
        companion object {
            fun empty(): Order = TODO()
        }
    }
    sealed interface Result
    class Done : Result { fun report() {} }
    class Invoice
    object Rates { fun today() = 1 }
    interface OrderRepository : JpaRepository<Order, Long>
    @Service class Place { operator fun invoke() {} }
    @Service
    class Orders {
        fun one(): Order = TODO()
        fun all(): List<Order> = TODO()
        fun inferred() = all().first()
        fun result(): Result = TODO()
        fun find(id: Long, limit: Int = 1) = byId()
        fun find(name: String) = byName()
        fun byId() {}
        fun byName() {}
    }
    fun draft() = ""
    fun audit(order: Order) {}
    fun Order.toView() = sum()
    fun Invoice.toView() = draft()
    val Order.twice get() = sum() * 2
    """


@pytest.mark.parametrize(
    ("head", "member", "expected"),
    [
        ("(private val it: Pay)", "", "Cash"),
        ('(@Qualifier("visa") val it: Pay)', "", "Card"),
        (' @Autowired constructor(@param:Qualifier("visa") given: Pay)', "private val it = given", "Card"),
        ("", '@Autowired @Qualifier("visa") private lateinit var it: Pay', "Card"),
        ("", "@set:Autowired lateinit var it: Pay", "Cash"),
    ],
)
def test_injection_chooses_the_implementation(tmp_path, head, member, expected):
    source = f"@RestController\nclass C{head} {{\n {member}\n @GetMapping fun get() = it.pay()\n}}"
    assert calls(explained(tmp_path, C=source, Pay=PAYMENTS).calls) == ["C.get", f"{expected}.pay"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("audit(order)", ["ShopKt.audit"]),
        ("log(order)", ["ShopKt.audit"]),
        ("order.toView()", ["ShopKt.toView", "Order.sum"]),
        ("order.twice", ["ShopKt.getTwice", "Order.sum"]),
        ("order.total", ["Order.getTotal", "Order.sum"]),
        ("order.label", ["Order.getLabel", "Order.sum"]),
        ("order.state = 2", ["Order.setState", "Order.verify"]),
        ("Order(1)", ["new Order", "ShopKt.draft", "Order.<init-block>", "Order.verify"]),
        ("Order.empty().sum()", ["Companion.empty", "Order.sum"]),
        ("Rates.today()", ["Rates.today"]),
        ("place()", ["Place.invoke"]),
        ("orders.find(1)", ["Orders.find", "Orders.byId"]),
        ("orders.find(name = unknown())", ["Orders.find", "Orders.byName"]),
        ("orders.find(limit = 2, id = unknown())", ["Orders.find", "Orders.byId"]),
        ("orders.inferred().sum()", ["Orders.inferred", "Orders.all", "Order.sum"]),
        ("orders.all().filter { true }.forEach { it.sum() }", ["Orders.all", "Order.sum"]),
        ("orders.all().map(Order::toView)", ["Orders.all", "ShopKt.toView", "Order.sum"]),
        ("orders.all().forEach(::audit)", ["Orders.all", "ShopKt.audit"]),
        ("for (each in orders.all()) each.sum()", ["Orders.all", "Order.sum"]),
        ("order?.let { it.sum() }", ["Order.sum"]),
        ("order.apply { verify() }.sum()", ["Order.verify", "Order.sum"]),
        ("with(order) { total }", ["Order.getTotal", "Order.sum"]),
        ("if (!orders.one().total.equals(1)) return", ["Orders.one", "Order.getTotal", "Order.sum"]),
        ('"${order.sum()}"', ["Order.sum"]),
        ("when (val r = orders.result()) {\n is Done -> r.report()\n }", ["Orders.result", "Done.report"]),
        ("(stored.findByIdOrNull(1) ?: return).sum()", ["OrderRepository.findByIdOrNull [database]", "Order.sum"]),
        ("old.owner.sum()", ["Old.getOwner", "Orders.one", "Order.sum"]),
        ("old.run(order)", ["Old.run", "ShopKt.toView", "Order.sum", "Companion.empty", "Rates.today"]),
    ],
)
def test_calls_are_followed(tmp_path, body, expected):
    result = explained(
        tmp_path,
        C=f"""
            package web
            import shop.*
            import shop.audit as log
            @RestController
            class C(val orders: Orders, val stored: OrderRepository, val place: Place, val old: Old) {{
                @GetMapping
                fun get(order: Order) {{
                    {body}
                }}
            }}
            """,
        Shop=SHOP,
        Old_java="""
            package shop;
            @Service public class Old {
                Orders orders;
                public Order getOwner() { return orders.one(); }
                public void run(Order it) { ShopKt.toView(it); Order.Companion.empty(); Rates.INSTANCE.today(); }
            }
            """,
    )
    assert calls(result.calls)[1:] == expected


def test_exceptions_that_leave_the_handler(tmp_path):
    result = explained(
        tmp_path,
        C="""
            class Gone : RuntimeException()
            class Caught : RuntimeException()
            @RestController
            class C {
                @GetMapping
                fun get(id: Long?): Long {
                    require(id != 0L)
                    try { throw Caught() } catch (e: Caught) { }
                    return id ?: throw Gone()
                }
                @ExceptionHandler(Gone::class)
                fun gone() {}
            }
            """,
    )
    assert [(each.exception, each.line, each.handler) for each in result.exceptions] == [
        ("java.lang.IllegalArgumentException", 8, None),
        ("Gone", 10, "C.gone"),
    ]


@pytest.mark.parametrize(("body", "expected"), [("Orders().inferred()", "Order"), ("unknown()", "an inferred type")])
def test_a_return_type_that_is_not_written(tmp_path, body, expected):
    source = f"package shop\n@RestController\nclass C {{\n @GetMapping fun get() = {body}\n}}"
    assert explained(tmp_path, C=source, Shop=SHOP).returns == expected


def test_an_edit_that_changes_an_inferred_type_changes_the_callers_calls(tmp_path):
    parts = "class A {\n fun go() {}\n}\nclass B {\n fun go() {}\n}\nfun a(): A = TODO()\nfun b(): B = TODO()"
    controller = "@RestController\nclass C {\n @GetMapping fun get() = make().go()\n}"
    graph = kotlin_graph(tmp_path, C=controller, Parts=parts, Make="fun make() = a()")
    assert calls(graph.call_tree(graph.endpoints[0]))[-1] == "A.go"
    graph.update_text(f"{KOTLIN}/Make.kt", "fun make() = b()")
    assert calls(graph.call_tree(graph.endpoints[0]))[-1] == "B.go"
