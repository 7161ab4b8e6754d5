"""Injection, calls, exceptions and security, through what `explain` gives."""

import pytest

from autotest.graph.explanation import explain
from tests.graph.projects import RESOURCES, graph_of


def explained(root, *sources, files=None):
    graph = graph_of(root, *sources, files=files)
    return explain(graph, graph.endpoints[0])


def calls(node):
    own = f"{node.label} [{node.boundary}]" if node.boundary else node.label
    return [own, *(label for call in node.calls for label in calls(call))]


PAYMENTS = (
    "interface Pay { void pay(); }",
    '@Service("visa") class Card implements Pay { public void pay() {} }',
    "@Service @Primary class Cash implements Pay { public void pay() {} }",
    "@Service @Slow class Cheque implements Pay { public void pay() {} }",
    "class Coupon implements Pay { public void pay() {} }",
    "@Configuration class Beans { @Bean Pay voucher() { return new Coupon(); } }",
    "@Qualifier @interface Slow {}",
)


@pytest.mark.parametrize(
    ("members", "name", "expected"),
    [
        ("@Autowired Pay it;", "it", "Cash"),
        ("@Autowired Pay cheque;", "cheque", "Cash"),
        ("@Resource Pay cheque;", "cheque", "Cheque"),
        ('@Resource(name = "visa") Pay it;', "it", "Card"),
        ('@Autowired @Qualifier("voucher") Pay it;', "it", "Coupon"),
        ("@Inject @Slow Pay it;", "it", "Cheque"),
        ('final Pay it; C(@Qualifier("visa") Pay given) { it = given; }', "this.it", "Card"),
        ('Pay it; @Autowired @Qualifier("visa") void use(Pay it) { this.it = it; }', "it", "Card"),
        ("private final Pay it;", "it", "Cash"),
    ],
)
def test_injection_chooses_the_implementation(tmp_path, members, name, expected):
    source = f"@RestController class C {{ {members} @GetMapping void get() {{ {name}.pay(); }} }}"
    assert calls(explained(tmp_path, source, *PAYMENTS).calls) == ["C.get", f"{expected}.pay"]


def test_the_active_profile_chooses_too(tmp_path):
    result = explained(
        tmp_path,
        "@RestController class C { @Autowired Pay it; @GetMapping void get() { it.pay(); } }",
        PAYMENTS[0],
        '@Service @Profile("live") class Real implements Pay { public void pay() {} }',
        '@Service @Profile("!live") class Fake implements Pay { public void pay() {} }',
        files={f"{RESOURCES}/application.properties": "spring.profiles.active=live"},
    )
    assert calls(result.calls) == ["C.get", "Real.pay"]


MODEL = (
    "@Data @Builder class Order { List<Line> lines; Line first; void ship() {} static Order none() { return null; } }",
    "record Line(Order order) { void check() {} void add(int n) { byCount(); } void add(Order o) { byOrder(); }"
    " void byCount() {} void byOrder() {} }",
    "interface Orders extends JpaRepository<Order, Long> { Optional<Line> findLine(); }",
    '@FeignClient("bank") interface Bank { void charge(); }',
    "@Repository class Archive { void keep() { hidden(); } void hidden() {} }",
    "@Service class Store extends ServiceImpl<StoreMapper, Order> { void count() { baseMapper.total(); } }",
    "interface StoreMapper extends BaseMapper<Order> { int total(); }",
)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("orders.findById(1L).orElseThrow().ship();", ["Orders.findById [database]", "Order.ship"]),
        ("orders.findLine().ifPresent(Line::check);", ["Orders.findLine [database]", "Line.check"]),
        ("order.getLines().stream().map(l -> l.order()).forEach(o -> o.ship());", ["Order.ship"]),
        ("for (var line : order.getLines()) line.check();", ["Line.check"]),
        ("Order.builder().first(null).build().getFirst().check();", ["Line.check"]),
        ("order.getFirst().add(1);", ["Line.add", "Line.byCount"]),
        ("order.getFirst().add(order);", ["Line.add", "Line.byOrder"]),
        ("if (any instanceof Line line) line.check();", ["Line.check"]),
        ("switch (any) { case Line(Order inner) -> inner.ship(); default -> {} }", ["Order.ship"]),
        ("((Line) any).check();", ["Line.check"]),
        ("same(order).ship();", ["C.same", "Order.ship"]),
        ("context.getBean(Line.class).check();", ["Line.check"]),
        ("none().ship();", ["Order.none", "Order.ship"]),
        ("new Runnable() { public void run() { order.ship(); } };", ["Order.ship"]),
        ("{ Line orders = null; orders.check(); } orders.flush();", ["Line.check", "Orders.flush [database]"]),
        ("bank.charge(); archive.keep();", ["Bank.charge [http]", "Archive.keep [database]"]),
        ("redis.opsForValue().get(1);", ["StringRedisTemplate.opsForValue [cache]"]),
        ("store.getById(1).ship();", ["Store.getById [database]", "Order.ship"]),
        ("store.count();", ["Store.count", "StoreMapper.total [database]"]),
        ("get(order, any);", ["C.get"]),
    ],
)
def test_calls_are_followed_to_the_boundary(tmp_path, body, expected):
    source = f"""import static Order.none;
        @RestController class C {{
            final Orders orders; final Bank bank; final Archive archive; final Store store;
            final StringRedisTemplate redis;
            <T> T same(T value) {{ return value; }}
            @GetMapping void get(Order order, Object any) {{ {body} }}
        }}"""
    assert calls(explained(tmp_path, source, *MODEL).calls)[1:] == expected


def test_an_inherited_handler_reaches_what_its_subclass_binds(tmp_path):
    graph = graph_of(
        tmp_path,
        "abstract class Crud<T> { @Autowired Keeper<T> keeper; @PostMapping void add(T it) { keeper.keep(it); } }",
        "abstract class Keeper<T> { void keep(T it) { check(it); } void check(T it) {} }",
        '@RestController @RequestMapping("/a") class A extends Crud<String> {}',
        '@RestController @RequestMapping("/b") class B extends Crud<Long> {}',
        "@Service class Words extends Keeper<String> { void check(String it) { super.check(it); } }",
        "@Service class Numbers extends Keeper<Long> { void check(Long it) {} }",
    )
    reached = [[f"{each.class_name}.{each.name}" for each in graph.reachable_methods(it)] for it in graph.endpoints]
    assert reached == [
        ["Crud.add", "Keeper.keep", "Words.check", "Keeper.check"],
        ["Crud.add", "Keeper.keep", "Numbers.check"],
    ]


def test_names_follow_javas_precedence(tmp_path):
    result = explained(
        tmp_path,
        """package app; import lib.*; import lib.Imported; import java.util.Date;
        @RestController class C extends Base {
            @GetMapping void get() { Imported.a(); Local.a(); Inner.a(); Date.a(); lib.Local.Deep.a(); } }""",
        "package app; class Base { static class Inner { static void a() { outer(); } } static void outer() {} }",
        *(
            f"package app; class {name} {{ static void a() {{ own(); }} static void own() {{}} }}"
            for name in ("Imported", "Local", "Inner", "Date")
        ),
        "package lib; class Imported { static void a() {} }",
        "package lib; class Local { static void a() {} static class Deep { static void a() {} } }",
    )
    assert calls(result.calls)[1:] == ["Imported.a", "Local.a", "Local.own", "Inner.a", "Base.outer", "Deep.a"]


def test_exceptions_are_matched_with_what_answers_them(tmp_path):
    result = explained(
        tmp_path,
        """@RestController class C {
            @GetMapping void get(Optional<String> found) {
                try { deep(); } catch (Caught | IOException e) { }
                found.orElseThrow(Missing::new);
                found.orElseThrow(() -> new Own());
                throw new Gone();
            }
            void deep() throws IOException { if (a) throw new Caught(); if (b) throw new FileNotFoundException();
                if (c) deep(); throw new NumberFormatException(); }
            @ExceptionHandler void own(Own e) {}
        }""",
        "class Problem extends IllegalStateException {}",
        *(f"class {name} extends Problem {{}}" for name in ("Caught", "Missing", "Own")),
        "@ResponseStatus(HttpStatus.GONE) class Gone extends RuntimeException {}",
        """@RestControllerAdvice class Advice {
            @ExceptionHandler(IllegalStateException.class) void far() {}
            @ExceptionHandler(Problem.class) @ResponseStatus(code = HttpStatus.CONFLICT) void near() {}
        }""",
        '@ControllerAdvice("elsewhere") @Order(1) class Absent { @ExceptionHandler(Exception.class) void all() {} }',
    )
    assert [(each.exception, each.handler, each.status) for each in result.exceptions] == [
        ("Missing", "Advice.near", "CONFLICT"),
        ("Own", "C.own", None),
        ("Gone", None, "GONE"),
        ("NumberFormatException", None, None),
    ]


@pytest.mark.parametrize(
    ("mapping", "rule", "is_certain"),
    [
        ('GetMapping("/open/{id}")', "permitAll()", True),
        ('DeleteMapping("/admin/users/{id}")', 'hasRole("ADMIN")', True),
        ('GetMapping("/admin/users")', "authenticated()", False),
    ],
)
def test_security_rules_by_url_and_method(tmp_path, mapping, rule, is_certain):
    result = explained(
        tmp_path,
        f"@RestController @Staff class C {{ final S s; @{mapping} void get() {{ s.run(); }} }}",
        "@PreAuthorize(\"hasRole('STAFF')\") @interface Staff {}",
        '@Service class S { @Secured({"A", "B"}) public void run() {} }',
        """@Configuration class Security {
            static final String[] OPEN = {"/login", "/open/*"};
            @Bean SecurityFilterChain chain(HttpSecurity http) {
                return http.authorizeHttpRequests(it -> it.requestMatchers(OPEN).permitAll()
                    .requestMatchers(HttpMethod.DELETE, "/admin/**").hasRole("ADMIN")
                    .requestMatchers(settings.urls()).permitAll().anyRequest().authenticated()).build();
            } }""",
    )
    assert [(each.rule, each.is_certain) for each in result.security] == [
        (rule, is_certain),
        ("@PreAuthorize(\"hasRole('STAFF')\")", True),
        ('@Secured({"A", "B"})', True),
    ]
