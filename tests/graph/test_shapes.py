from autotest.graph.explanation import explain
from tests.graph.projects import RESOURCES, graph_of


def parameters(root, declared, *sources, files=None):
    graph = graph_of(
        root, f"@RestController class C {{ @PostMapping void post({declared}) {{}} }}", *sources, files=files
    )
    return explain(graph, graph.endpoints[0]).parameters


def enforced(shape):
    return [each.text for each in shape.constraints if each.is_enforced]


def test_each_parameter_has_its_source(tmp_path):
    found = parameters(
        tmp_path,
        """@PathVariable("id") long key, @RequestParam(defaultValue = "" + 2 * 5) @Max(50) int size,
        @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) String tag, String text, Filter filter,
        MultipartFile file, Principal who, @Current Filter mine, Model model""",
        "class Filter {}",
        "class R implements HandlerMethodArgumentResolver { boolean supportsParameter(P p) { p.has(Current.class); } }",
    )
    assert [(each.source, each.name, each.is_required, each.default) for each in found] == [
        ("path", "id", True, None),
        ("query", "size", False, "10"),
        ("header", "If-Match", False, None),
        ("query", "text", False, None),
        ("form", "filter", False, None),
        ("part", "file", False, None),
        ("caller", "who", False, None),
        ("resolver", "mine", False, None),
        ("framework", "model", False, None),
    ]
    assert enforced(found[1]) == ["@Max(50)"]


def test_fields_follow_generics_records_enums_and_jackson(tmp_path):
    [body] = parameters(
        tmp_path,
        "@RequestBody Basket basket",
        "class Page<T, K> { K pageKey; List<T> items; static int count; }",
        """@JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class) @Data class Basket extends Page<Item, UUID> {
            @JsonProperty("who") String ownerName; @JsonIgnore String secret; Basket parentBasket;
            @JsonProperty(access = Access.READ_ONLY) long total; @JsonUnwrapped Note note; }""",
        "record Item(Size itemSize) {}",
        "record Note(String text) {}",
        'enum Size { SMALL, @JsonProperty("xl") LARGE; Size() {} }',
    )
    assert [(each.name, each.type, each.is_cut_off) for each in body.fields] == [
        ("page_key", "UUID", False),
        ("items", "List<Item>", False),
        ("who", "String", False),
        ("parent_basket", "Basket", True),
        ("text", "String", False),
    ]
    assert [(each.name, each.values) for each in body.fields[1].fields] == [("itemSize", ("SMALL", "xl"))]


def test_the_configured_naming_applies_to_bodies_and_not_to_forms(tmp_path):
    settings = {f"{RESOURCES}/application.properties": "spring.jackson.property-naming-strategy=KEBAB_CASE"}
    found = parameters(tmp_path, "@RequestBody A body, A form", "record A(int zipCode) {}", files=settings)
    assert [each.fields[0].name for each in found] == ["zip-code", "zipCode"]


def test_constraints_hold_only_for_their_group_and_behind_valid(tmp_path):
    plain, default, creating = parameters(
        tmp_path,
        "@RequestBody A plain, @Valid A byDefault, @Validated(Create.class) A creating",
        """record A(@NotNull(groups = Edit.class) Long id, @Null(groups = Create.class) Long version,
            @Size(max = Limits.NAME, message = "long") @Sku String name, List<@Valid B> checked, B unchecked) {}""",
        "record B(@NotBlank String text) {}",
        "interface Create extends Default {}",
        "interface Limits { int NAME = 20; }",
        "@Constraint(validatedBy = V.class) @interface Sku {}",
    )
    name = ["@Size(max = 20)", "@Sku"]
    assert [enforced(each) for each in plain.fields[:3]] == [[], [], []]
    assert [enforced(each) for each in default.fields[:3]] == [[], [], name]
    assert [enforced(each) for each in creating.fields[:3]] == [[], ["@Null"], name]
    assert [each.fields[0].is_required for each in default.fields[3:]] == [True, False]
