"""Stubs and verifications as Mockito and AssertJ statements."""

from autotest.model import expressions as tree
from autotest.model.expressions import Expression, walk
from autotest.model.java_types import BOXES, capitalized
from autotest.render.junit.block import MOCKITO, Block
from autotest.search.assertions.scenario import Fact, Matcher, Stub, Verification
from autotest.search.mocks.answers import MockCall
from autotest.search.mocks.callbacks import returns_nothing

ASSERTIONS = "org.assertj.core.api.Assertions"
_MATCHERS = "org.mockito.ArgumentMatchers"
_LINE_WIDTH = 112


def write_stub(block: Block, stub: Stub) -> None:
    call = stub.call
    steps = [_answer(block, call, answer) for answer in stub.answers]
    target, arguments = _target(block, call), _arguments(block, call, stub.matchers, {})
    if call.is_on_spy:
        block.lines.append(f"// No generated request gets through the real {call.method.name}.")
    if call.is_static:
        head = f"{target}.when(() -> {_static_call(block, call, arguments)})"
    elif _is_typed_plainly(stub):
        head = f"{block.imports.member(MOCKITO, 'when')}({target}.{call.method.name}({arguments}))"
    else:
        block.imports.member(MOCKITO, f"do{steps[0][0]}")
        chain = ".".join(f"do{kind}({value})" for kind, value in steps)
        block.lines.append(_wrapped(chain, f".when({target}).{call.method.name}({arguments});"))
        return
    answers = (".thenAnswer(call -> null)" if kind == "Nothing" else f".then{kind}({value})" for kind, value in steps)
    block.lines.append(_wrapped(head, "".join(answers) + ";"))


def write_verification(block: Block, verification: Verification) -> None:
    call, imports = verification.call, block.imports
    captors = {}
    for index, matcher in enumerate(verification.matchers):
        if matcher.captured and matcher.kind == "captor":
            captors[index] = name = block.variable(_role(call, matcher))
            captor, raw = imports.name("org.mockito.ArgumentCaptor"), imports.name(matcher.captured.name)
            block.lines.append(
                _wrapped(f"{captor}<{imports.type(matcher.captured)}> {name} =", f" {captor}.forClass({raw}.class);")
            )
    count = verification.times
    mode = (
        ""
        if count == 1
        else f", {imports.member(MOCKITO, 'times')}({count})"
        if count
        else f", {imports.member(MOCKITO, 'never')}()"
    )
    target, arguments = _target(block, call), _arguments(block, call, verification.matchers, captors)
    if call.is_static:
        block.lines.append(f"{target}.verify(() -> {_static_call(block, call, arguments)}{mode});")
    else:
        block.lines.append(
            _wrapped(f"{imports.member(MOCKITO, 'verify')}({target}{mode})", f".{call.method.name}({arguments});")
        )
    for index, name in captors.items():
        for fact in verification.matchers[index].facts:
            getters = "".join(f".{getter}()" for getter in fact.getters)
            subject = f"{imports.member(ASSERTIONS, 'assertThat')}({name}.getValue(){getters})"
            block.lines.append(_wrapped(subject, f".{_assertion(block, fact)};"))


def _answer(block: Block, call: MockCall, answer: Expression) -> tuple[str, str]:
    if isinstance(answer, tree.Throw):
        return "Throw", block.text(answer.exception)
    if answer == tree.Unstubbed() and call.method.returns.name != "void":
        return "Answer", block.imports.member(MOCKITO, "RETURNS_DEFAULTS")
    if returns_nothing(answer):
        return "Answer", f"call -> {{\n    {block.text(answer)};\n    return null;\n}}"
    if any(isinstance(node, tree.Argument) for node in walk(answer)):
        return "Answer", f"call -> {block.text(answer)}"
    return ("Nothing", "") if call.method.returns.name == "void" else ("Return", block.text(answer))


def _is_typed_plainly(stub: Stub) -> bool:
    """Else `thenReturn` would not compile or `when` would run a spy's real method, and `doReturn` takes its place."""
    returns = stub.call.method.returns
    is_inferred = any(part.name in stub.call.method.variables for part in returns.parts()) and returns.arguments
    only_computes = all(any(isinstance(node, tree.Argument | tree.Throw) for node in walk(a)) for a in stub.answers)
    is_plain = not (stub.call.is_chained or is_inferred or any(part.name == "?" for part in returns.parts()))
    return returns.name != "void" and not stub.call.is_on_spy and (is_plain or only_computes)


def _target(block: Block, call: MockCall) -> str:
    return block.chained_mock(call.mock, call.mock_type) if call.is_chained else call.mock


def _static_call(block: Block, call: MockCall, arguments: str) -> str:
    return f"{block.imports.name(call.mock_type.name)}.{call.method.name}({arguments})"


def _arguments(block: Block, call: MockCall, matchers: tuple[Matcher, ...], captors: dict[int, str]) -> str:
    if all(matcher.kind == "exact" for matcher in matchers):
        return block.arguments(tuple(matcher.value for matcher in matchers))
    return ", ".join(
        f"{captors[i]}.capture()" if i in captors else _matcher(block, call, m) for i, m in enumerate(matchers)
    )


def _matcher(block: Block, call: MockCall, matcher: Matcher) -> str:
    def use(name: str, argument: str = "") -> str:
        return f"{block.imports.member(_MATCHERS, name)}({argument})"

    if matcher.kind == "exact" and matcher.value is None:
        return use("isNull")
    if matcher.kind in ("exact", "prefix"):
        return use("eq" if matcher.kind == "exact" else "startsWith", block.text(matcher.value))
    if matcher.erased in BOXES:
        return use("any" + capitalized(matcher.erased))
    if not call.is_overloaded:
        return use("any")
    return use("nullable" if matcher.may_be_null else "any", block.imports.name(matcher.erased) + ".class")


def _role(call: MockCall, matcher: Matcher) -> str:
    """`savedOrder` for what was passed to `save`."""
    assert matcher.captured is not None
    participles = {"save": "saved", "insert": "inserted", "update": "updated", "delete": "deleted", "send": "sent"}
    participle = next((done for verb, done in participles.items() if call.method.name.startswith(verb)), "passed")
    return participle + matcher.captured.simple_name


def _assertion(block: Block, fact: Fact) -> str:
    expected = block.text(fact.expected)
    if fact.kind in ("item", "entry"):
        name = block.text(fact.item)
        return (
            f"extracting({name}).containsExactly({expected})"
            if fact.kind == "item"
            else f"containsEntry({name}, {expected})"
        )
    if fact.kind != "equals":
        return "isNotNull()" if fact.kind == "not_null" else "isEmpty()" if expected == "0" else f"hasSize({expected})"
    if isinstance(fact.expected, tree.New) and fact.expected.owner == "java.math.BigDecimal":
        return f"isEqualByComparingTo({block.arguments(fact.expected.arguments)})"
    return {"null": "isNull()", "true": "isTrue()", "false": "isFalse()"}.get(expected, f"isEqualTo({expected})")


def _wrapped(head: str, tail: str) -> str:
    fits = max(map(len, (head + tail).split("\n"))) <= _LINE_WIDTH
    return head + tail if fits else f"{head}\n        {tail.lstrip()}"
