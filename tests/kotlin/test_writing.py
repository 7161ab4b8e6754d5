"""The Kotlin that trees, stubs and verifications become. The golden files of `lockers` hold whole classes."""

import dataclasses

import pytest

from autotest.jvm.protocol import CallKey, Variant
from autotest.model.expressions import (
    Argument,
    ArrayOf,
    Call,
    ClassOf,
    Edit,
    Edited,
    Factory,
    Literal,
    New,
    Static,
    Throw,
    Unstubbed,
)
from autotest.model.java_types import OBJECT, STRING, JavaType, parse_type
from autotest.render.kotlin.body import KotlinFile
from autotest.render.kotlin.imports import KotlinImports
from autotest.render.kotlin.members import Members
from autotest.render.kotlin.mockito import KotlinMockito
from autotest.render.kotlin.mockk import MockK
from autotest.render.kotlin.syntax import KotlinSyntax
from autotest.search.assertions.scenario import Matcher, MatcherKind, Scenario, Stub, Verification
from autotest.search.mocks.mock_call import MockCall
from tests.catalogs.recordings import recorded
from tests.render.scenarios import scenario

OWN = "com.example.lockers"
PARCEL, LOCKER, TARIFF = (JavaType(f"{OWN}.{name}") for name in ("Parcel", "Locker", "Tariff"))
SEVEN = Literal("int", "7")
USUAL_TARIFF = Edited(
    Call(New("org.springframework.objenesis.ObjenesisStd"), "newInstance", (ClassOf(TARIFF.name),)),
    (
        Edit("reflect", "limit", (SEVEN,)),
        Edit("reflect", "tags", (New("java.util.ArrayList", is_generic=True),)),
        Edit("reflect", "rank", (Literal("short", "-1"),)),
    ),
    TARIFF,
)
LIBRARIES = {"mockito": KotlinMockito(), "mockito-kotlin": KotlinMockito(), "mockk": MockK()}


def new_body(library="mockito"):
    catalog = recorded("lockers").catalog()
    file = KotlinFile(
        imports=KotlinImports(f"{OWN}.generated", (), catalog),
        encoding="utf-8",
        language_level=17,
        syntax=KotlinSyntax(library == "mockk"),
        members=Members(catalog),
        factories={"aTariff": (TARIFF, USUAL_TARIFF)},
        has_mockk=library == "mockk",
        has_mockito_kotlin=library == "mockito-kotlin",
    )
    return file.new_body()


def call_of(repository, name, returns=None):
    info = recorded("lockers").catalog().find(f"{OWN}.{repository}")
    method = next(each for each in info.methods if each.name.partition("-")[0] == name)
    flags = dict.fromkeys(("is_static", "is_chained", "is_from_filter", "is_overloaded", "has_own_code"), False)
    key = CallKey("store", method.signature, Variant.NONE, "")
    return MockCall(
        key, "store", JavaType(info.name), method, returns=returns or method.returns, is_on_spy=False, **flags
    )


def stubbing(library, *stubs, unstubbed=()):
    body = new_body(library)
    usual = scenario()
    LIBRARIES[library].add_stubs(body, Scenario(usual.endpoint, usual.purpose, (), usual.outcome, (), stubs, unstubbed))
    return body.lines


@pytest.mark.parametrize(
    ("node", "written"),
    [
        ("$.id costs $5, $price or ${it}", '"$.id costs $5, \\$price or \\${it}"'),
        (Literal("long", str(-(2**63))), "Long.MIN_VALUE"),
        (ClassOf("java.lang.Long"), "Long::class.javaObjectType"),
        (ArrayOf("byte", (Literal("byte", "-1"),)), "byteArrayOf(-1)"),
        (Static("java.util.Optional", "empty"), "Optional.empty<Any>()"),
        (Static("java.util.Collections", "singletonMap", ("a", SEVEN)), 'mapOf("a" to 7)'),
        (
            Edited(
                New("java.util.HashMap"),
                (Edit("call", "put", ("a", SEVEN)),),
                parse_type(f"java.util.Map<{STRING.name},{OBJECT.name}>"),
            ),
            'HashMap<String, Any>().apply { put("a", 7) }',
        ),
        (USUAL_TARIFF, "Tariff(limit = Grams(7), tags = emptyList(), rank = (-1).toShort())"),
        (
            Edited(Factory("aTariff", TARIFF), (Edit("reflect", "limit", (Literal("int", "8"),)),), TARIFF),
            "aTariff().copy(limit = Grams(8))",
        ),
        (
            New(LOCKER.name, (Literal("long", "1"), Literal("boolean", "true"), New("java.util.LinkedHashSet"))),
            "Locker(id = 1L, isBlocked = true, neighbours = mutableSetOf())",
        ),
        (
            Edited(Factory("aParcel", PARCEL), (Edit("call", "setIn", (None,)),), PARCEL),
            "aParcel().apply { `in` = null }",
        ),
    ],
)
def test_a_tree_is_written_as_the_source_declares_things(node, written):
    assert new_body().expression(node) == written


def test_a_property_is_read_by_its_name_and_a_function_is_called():
    body = new_body()
    assert body.read("parcel", PARCEL, ["getLocker", "isBlocked"]) == "parcel.locker?.isBlocked"
    assert body.read("parcel", PARCEL, ["getLabel"]) == "parcel.getLabel()"


def test_a_local_variable_does_not_hide_the_property_that_is_set():
    body = new_body()
    locker = Factory("aLocker", LOCKER)
    body.keep(locker, LOCKER)
    parcel = Edited(Factory("aParcel", PARCEL), (Edit("call", "setLocker", (locker,)),), PARCEL)
    assert body.expression(parcel) == "aParcel().apply { this.locker = locker }"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('{"a": "$b \\" $"}', '"""{"a": "${\'$\'}b \\" $"}"""'),
        ('{"a": "\u2028"}', '"{\\"a\\": \\"\\u2028\\"}"'),
    ],
)
def test_a_body_stays_text_in_a_raw_string(text, written):
    assert KotlinSyntax(False).json(text, "utf-8", 17) == written


def test_a_path_opens_no_comment():
    assert "/*" not in KotlinSyntax(False).comment_text("GET /files/** answers 200", "utf-8")


@pytest.mark.parametrize(
    ("library", "written"),
    [
        ("mockito", 'willReturn(7).given(store).weightBehind(Pin("1"))'),
        ("mockito-kotlin", 'doReturn(7).whenever(store).weightBehind(Pin("1"))'),
        ("mockk", 'every { store.weightBehind(Pin("1")) } returns Grams(7)'),
    ],
)
def test_only_mockk_answers_with_a_value_class(library, written):
    exact = Matcher(MatcherKind.EXACT, "java.lang.String", "1")
    assert stubbing(library, Stub(call_of("DoorRepository", "weightBehind"), (exact,), (SEVEN,))) == [written]


@pytest.mark.parametrize(
    ("library", "written"),
    [
        ("mockito", "runBlocking { given(store.countOpen()).willReturn(1L).willThrow(IllegalStateException()) }"),
        ("mockk", "coEvery { store.countOpen() } returns 1L andThenThrows IllegalStateException()"),
    ],
)
def test_a_suspending_function_is_stubbed_in_a_coroutine(library, written):
    answers = (Literal("long", "1"), Throw(New("java.lang.IllegalStateException")))
    assert stubbing(library, Stub(call_of("DoorRepository", "countOpen"), (), answers)) == [written]


@pytest.mark.parametrize(
    ("library", "written"),
    [
        ("mockito", "verify(store, never()).open(Pin(any()), any())"),
        ("mockito-kotlin", "verify(store, never()).open(Pin(anyOrNull()), anyOrNull())"),
        ("mockk", "verify(exactly = 0) { store.open(any(), any()) }"),
    ],
)
def test_a_matcher_hands_no_null_to_kotlin(library, written):
    body = new_body(library)
    matchers = tuple(Matcher(MatcherKind.ANY, name) for name in ("java.lang.String", "java.lang.StringBuilder"))
    LIBRARIES[library].add_verification(body, Verification(call_of("DoorRepository", "open"), matchers, 0))
    assert body.lines == [written]
    assert ("any" in body.file.helpers) == (library == "mockito")


def test_mockk_is_told_the_answers_that_mockito_gives_by_default():
    def unstubbed(name, returns=None):
        call = call_of("ParcelRepository", name, returns)
        return Stub(
            call, tuple(Matcher(MatcherKind.ANY, each.erased) for each in call.method.parameters), (Unstubbed(),)
        )

    calls = (
        unstubbed("findFirstByLocker"),
        unstubbed("findByRecipient"),
        unstubbed("save", PARCEL),
        unstubbed("flush"),
    )
    assert stubbing("mockk", unstubbed=calls) == [
        "every { store.findFirstByLocker(any()) } returns null",
        "every { store.findByRecipient(any()) } returns emptyList()",
        "every { store.save(any()) } answers { firstArg() }",
    ]
    assert stubbing("mockito", unstubbed=calls) == []


def test_mockito_s_answer_names_the_type_of_an_argument_that_goes_nowhere():
    stub = Stub(call_of("ParcelRepository", "save", PARCEL), (Matcher(MatcherKind.ANY, PARCEL.name),), (Argument(0),))
    assert stubbing("mockito", stub) == ["given(store.save(any())).willAnswer { it.getArgument<Any>(0) }"]


@pytest.mark.parametrize(
    ("library", "kind", "written"),
    [
        ("mockito", "is_on_spy", "willReturn(null).given(store).findFirstByLocker(any())"),
        ("mockito", "is_static", "store.`when`<Any?> { ParcelRepository.findFirstByLocker(any()) }.thenReturn(null)"),
        ("mockk", "is_static", "every { ParcelRepository.findFirstByLocker(any()) } returns null"),
    ],
)
def test_a_stub_never_runs_the_real_method(library, kind, written):
    call = dataclasses.replace(call_of("ParcelRepository", "findFirstByLocker"), **{kind: True})
    assert stubbing(library, Stub(call, (Matcher(MatcherKind.ANY, LOCKER.name),), (None,)))[-1] == written
