"""Spring Data: its repositories, its pages, and the templates and drivers of each store."""

from autotest.libraries.rule import Container, Content, Library
from autotest.model.expressions import Expression, New, integer
from autotest.model.java_types import STRING, JavaType

_STORES = ("redis", "mongodb", "elasticsearch", "cassandra", "neo4j", "r2dbc", "couchbase")
_INTEGER = JavaType("java.lang.Integer")


def _page(many: Content) -> Expression:
    paging = (many.paging, integer(many.size)) if many.paging else ()
    return New("org.springframework.data.domain.PageImpl", (many.expression, *paging), is_generic=True)


_PAGE = Container(_page, holds_many=True)

RULE = Library(
    marker="org.springframework.data.repository.Repository",
    clients=(
        "org.springframework.data.repository.Repository",
        *(f"org.springframework.data.{store}.core." for store in _STORES),
        *(f"org.springframework.data.{store}.connection." for store in _STORES),
        *(f"org.springframework.data.{store}.gridfs." for store in _STORES),
        "com.mongodb.client.",
        "com.querydsl.jpa.",
    ),
    containers={f"org.springframework.data.domain.{name}": _PAGE for name in ("Page", "Slice", "PageImpl")},
    io_type_names={
        "cache": r"\w*Redis\w*(Template|Operations)|(Value|Hash|Z?Set|List)Operations",
        "database": r"\w*(Mongo|R2dbcEntity|Cassandra|Neo4j)(Template|Operations|Client)"
        r"|\w*Repository|Jpa\w*Executor|JPAQueryFactory",
        "storage": "GridFsTemplate",
    },
    entity_container_methods=("findById", r"find(All|One)\w*", r"saveAll\w*"),
    entity_methods=("save(AndFlush)?", "get(One|ById|ReferenceById)"),
    data_rest_controllers=("RepositoryRestController", "BasePathAwareController"),
    query_objects={"Pageable": {"page": _INTEGER, "size": _INTEGER, "sort": STRING}, "Sort": {"sort": STRING}},
)
