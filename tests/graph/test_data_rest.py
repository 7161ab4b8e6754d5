"""Spring Data REST's controllers and exported repositories."""

import pytest

from autotest.workspace.indexing import index_project

STARTER = "<dependencies><dependency><artifactId>spring-boot-starter-data-rest</artifactId></dependency></dependencies>"
IMPORTS = """import org.springframework.data.repository.*;
    import org.springframework.data.rest.core.annotation.*;
    import org.springframework.data.rest.webmvc.*;
    import org.springframework.web.bind.annotation.*;
"""
ALL_OF_CATEGORIES = {
    *("GET /categories", "POST /categories", "GET /categories/{id}"),
    *("PUT /categories/{id}", "PATCH /categories/{id}", "DELETE /categories/{id}"),
}


@pytest.fixture
def listed(tmp_path):
    def labels(source, settings="", dependencies=STARTER):
        files = {
            "pom.xml": f"<project><artifactId>a</artifactId>{dependencies}</project>",
            "src/main/resources/application.properties": settings,
            "src/main/java/Types.java": IMPORTS + source,
        }
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return {endpoint.label for endpoint in index_project(tmp_path).endpoints}

    return labels


def test_controllers_are_below_the_base_path(listed):
    source = """
        @RepositoryRestController class Totals { @GetMapping("/lamps/total") Object total() { return 1; } }
        @BasePathAwareController("/info") class Info { @GetMapping("/age") Object age() { return 1; } }"""
    assert listed(source, "spring.data.rest.basePath=/data/") == {"GET /data/info/age", "GET /data/lamps/total"}


@pytest.mark.parametrize(
    ("declaration", "settings", "dependencies", "is_exported"),
    [
        ("public", "", STARTER, True),
        ("public", "", "", False),
        ("", "", STARTER, False),
        ("@RepositoryRestResource", "", "", True),
        ("@RepositoryRestResource(exported = false) public", "", STARTER, False),
        ("@NoRepositoryBean public", "", STARTER, False),
        ("public", "spring.data.rest.detection-strategy=annotated", STARTER, False),
        ("", "spring.data.rest.detection-strategy=ALL", STARTER, True),
    ],
)
def test_which_repositories_are_exported(listed, declaration, settings, dependencies, is_exported):
    source = f"{declaration} interface Categories extends CrudRepository<Category, Long> {{}}"
    assert listed(source, settings, dependencies) == (ALL_OF_CATEGORIES if is_exported else set())


def test_only_the_methods_that_a_repository_has_and_shows_are_endpoints(listed):
    source = """
        @NoRepositoryBean interface Readable<T> extends Repository<T, Long> { Optional<T> findById(Long id); }
        interface ByHand { List<Lamp> dimmest(); }
        @RepositoryRestResource(path = "lights") interface Lamps extends Readable<Lamp>, ByHand {
            @RestResource(exported = false) Lamp save(Lamp lamp);
            @RestResource(path = "bright") List<Lamp> findByWattsGreaterThan(int watts);
            List<Lamp> findByName(String name);
            default Lamp any() { return null; }
        }"""
    assert listed(source) == {"GET /lights/{id}", "GET /lights/search/bright", "GET /lights/search/findByName"}


@pytest.mark.parametrize(
    ("controller", "gone"), [("RestController", {"GET /categories"}), ("RepositoryRestController", set())]
)
def test_a_controller_takes_a_path_from_a_repository(listed, controller, gone):
    source = f"""
        public interface Categories extends CrudRepository<Category, Long> {{}}
        @{controller} class Own {{ @PostMapping("/categories") void add() {{}} }}"""
    assert listed(source) == ALL_OF_CATEGORIES - gone
