"""Writes a Spring Boot project with any number of endpoints, to measure how an audit scales.

python benchmarks/make_project.py FOLDER --endpoints 1000
"""

import argparse
import random
import shutil
from pathlib import Path
from string import Template

SAMPLE_POM = Path(__file__).resolve().parents[1] / "samples" / "demo-springboot" / "pom.xml"
NOUNS = ("Crate", "Pallet", "Parcel", "Barrel", "Basket", "Carton", "Drum", "Sack")

APPLICATION = """\
package com.example.depot;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class DepotApplication {

    public static void main(String[] args) {
        SpringApplication.run(DepotApplication.class, args);
    }
}
"""

ENTITY = """\
import jakarta.persistence.*;
import jakarta.validation.constraints.*;

@Entity
public class $Name {

    @Id @GeneratedValue private Long id;
    @NotBlank @Size(max = 40) private String label;
    @Min(0) @Max($capacity) private int load;

    public Long getId() { return id; }
    public void setId(Long id) { this.id = id; }
    public String getLabel() { return label; }
    public void setLabel(String label) { this.label = label; }
    public int getLoad() { return load; }
    public void setLoad(int load) { this.load = load; }
}
"""

REPOSITORY = """\
import org.springframework.data.jpa.repository.JpaRepository;

public interface ${Name}Repository extends JpaRepository<$Name, Long> {

    boolean existsByLabel(String label);
}
"""

SERVICE = """\
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.web.server.ResponseStatusException;

@Service
public class ${Name}Service {

    private final ${Name}Repository repository;

    public ${Name}Service(${Name}Repository repository) {
        this.repository = repository;
    }
$methods}
"""

CONTROLLER = """\
import jakarta.validation.Valid;
import java.util.List;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/$path")
public class ${Name}Controller {

    private final ${Name}Service service;

    public ${Name}Controller(${Name}Service service) {
        this.service = service;
    }
$handlers}
"""

# Each endpoint's handler and the service method behind it. Later ones call the first.
OPERATIONS = (
    (
        """
    @GetMapping("/{id}")
    public $Name get(@PathVariable long id) {
        return service.get(id);
    }
""",
        """
    public $Name get(long id) {
        return repository.findById(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
    }
""",
    ),
    (
        """
    @GetMapping
    public List<$Name> list(@RequestParam(defaultValue = "0") int minLoad) {
        return service.list(minLoad);
    }
""",
        """
    public List<$Name> list(int minLoad) {
        return repository.findAll().stream().filter(each -> each.getLoad() >= minLoad).toList();
    }
""",
    ),
    (
        """
    @PostMapping
    public $Name create(@Valid @RequestBody $Name body) {
        return service.create(body);
    }
""",
        """
    public $Name create($Name created) {
        if (repository.existsByLabel(created.getLabel())) {
            throw new ResponseStatusException(HttpStatus.CONFLICT);
        }
        created.setId(null);
        return repository.save(created);
    }
""",
    ),
    (
        """
    @PutMapping("/{id}/load")
    public $Name fill(@PathVariable long id, @RequestParam int amount) {
        return service.fill(id, amount);
    }
""",
        """
    public $Name fill(long id, int amount) {
        $Name found = get(id);
        if (amount < 1 || amount > $capacity - found.getLoad()) {
            throw new ResponseStatusException(HttpStatus.CONFLICT);
        }
        found.setLoad(found.getLoad() + amount);
        return repository.save(found);
    }
""",
    ),
    (
        """
    @DeleteMapping("/{id}")
    public void delete(@PathVariable long id) {
        service.delete(id);
    }
""",
        """
    public void delete(long id) {
        if (get(id).getLoad() > 0) {
            throw new ResponseStatusException(HttpStatus.CONFLICT);
        }
        repository.deleteById(id);
    }
""",
    ),
)


def make_project(folder: Path, endpoints: int, seed: int = 0) -> None:
    """Five endpoints to a controller, each controller with its own service, repository and entity."""
    sources = folder / "src/main/java/com/example/depot"
    sources.mkdir(parents=True)
    shutil.copyfile(SAMPLE_POM, folder / "pom.xml")
    (sources / "DepotApplication.java").write_text(APPLICATION)
    chance = random.Random(seed)
    for number, first in enumerate(range(0, endpoints, len(OPERATIONS)), start=1):
        name = f"{chance.choice(NOUNS)}{number}"
        package = sources / name.lower()
        package.mkdir()
        handlers, methods = ("".join(parts) for parts in zip(*OPERATIONS[: endpoints - first], strict=True))
        values = {"Name": name, "path": name.lower(), "capacity": chance.randrange(10, 5000)}
        classes = {
            name: ENTITY,
            f"{name}Repository": REPOSITORY,
            f"{name}Service": SERVICE.replace("$methods", methods),
            f"{name}Controller": CONTROLLER.replace("$handlers", handlers),
        }
        for class_name, template in classes.items():
            text = f"package com.example.depot.{package.name};\n\n{Template(template).substitute(values)}"
            (package / f"{class_name}.java").write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a Spring Boot project with any number of endpoints.")
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    parser.add_argument("--endpoints", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.endpoints < 1:
        parser.error("--endpoints must be at least 1")
    if arguments.folder.exists() and (not arguments.folder.is_dir() or any(arguments.folder.iterdir())):
        parser.error(f"{arguments.folder} is not an empty folder")
    make_project(arguments.folder, arguments.endpoints, arguments.seed)


if __name__ == "__main__":
    main()
