"""MyBatis-Flex. The code graph knows its base types and queries by the names that they share with MyBatis-Plus."""

from autotest.libraries.rule import Container, Content, Library
from autotest.model.expressions import Expression, New, integer

_PAGE = "com.mybatisflex.core.paginate.Page"


def _page(many: Content) -> Expression:
    page_number = integer(1)
    page_size = integer(10)
    return New(_PAGE, (many.expression, page_number, page_size, integer(many.size)), is_generic=True)


RULE = Library(
    marker="com.mybatisflex.core.BaseMapper",
    clients=("com.mybatisflex.core.BaseMapper",),
    mocked_static_classes=("com.mybatisflex.core.row.Db",),
    direct_database_methods=("saveBatch", "saveOrUpdateBatch", "updateBatch"),
    containers={_PAGE: Container(_page, holds_many=True)},
    mapper_fields=("mapper",),
    mapper_getters=("getMapper",),
    infrastructure_packages=("com.mybatisflex.",),
)
