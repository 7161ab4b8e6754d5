"""JPA and Hibernate, where Spring's data access is there to manage them."""

from autotest.libraries.rule import Library

RULE = Library(
    marker="org.springframework.dao.DataAccessException",
    clients=("javax.persistence.EntityManager", "jakarta.persistence.EntityManager", "org.hibernate.Session"),
    io_type_names={"database": "EntityManager"},
    id_annotations=("Id",),
)
