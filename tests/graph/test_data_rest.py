"""Spring Data REST's controllers and exported repositories."""

from autotest.workspace.indexing import index_project

FILES = {
    "pom.xml": "<project><artifactId>a</artifactId></project>",
    "src/main/resources/application.properties": "spring.data.rest.basePath=/data/",
    "src/main/java/Totals.java": """
        import org.springframework.data.rest.webmvc.*;
        import org.springframework.web.bind.annotation.*;
        @RepositoryRestController class Totals { @GetMapping("/lamps/total") Object total() { return 1; } }
        @BasePathAwareController("/info") class Info { @GetMapping("/age") Object age() { return 1; } }""",
    "src/main/java/Lamps.java": """
        import org.springframework.data.rest.core.annotation.*;
        @RepositoryRestResource(path = "lamps") interface Lamps {}
        @RepositoryRestResource(exported = false) interface Bulbs {}""",
}


def test_controllers_are_listed_and_exported_repositories_named(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    graph = index_project(tmp_path)

    assert [endpoint.label for endpoint in graph.endpoints] == ["GET /data/info/age", "GET /data/lamps/total"]
    [problem] = graph.problems
    assert problem.code == "exported-repository" and "Lamps" in problem.message
