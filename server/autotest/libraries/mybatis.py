"""MyBatis, MyBatis-Plus, MyBatis-Flex and PageHelper."""

from collections.abc import Sequence

from autotest.jvm.catalog import Catalog
from autotest.libraries.rule import Container, Content, Library
from autotest.model.expressions import ClassOf, Edit, Edited, Expression, Literal, New, Static, integer
from autotest.model.java_types import JavaType

_PLUS = "com.baomidou.mybatisplus"
_PLUS_PAGE = f"{_PLUS}.extension.plugins.pagination.Page"
_FLEX_PAGE = "com.mybatisflex.core.paginate.Page"


def _plus_page(many: Content) -> Expression:
    edits = (
        Edit("call", "setRecords", (many.expression,)),
        Edit("call", "setTotal", (Literal("long", str(many.size)),)),
    )
    return Edited(New(_PLUS_PAGE, (), True), edits, JavaType(_PLUS_PAGE, (many.element,)))


def _table_metadata(catalog: Catalog, mocked: Sequence[JavaType]) -> list[Expression]:
    """Lambda wrappers and `removeById` read what MyBatis-Plus would have built while it started."""
    mappers = (catalog.view_as(mock, f"{_PLUS}.core.mapper.BaseMapper") for mock in mocked)
    entities = sorted({mapper.argument().name for mapper in mappers if mapper})
    configuration = New(f"{_PLUS}.core.MybatisConfiguration")
    assistant = New("org.apache.ibatis.builder.MapperBuilderAssistant", (configuration, ""))
    return [
        Static(f"{_PLUS}.core.metadata.TableInfoHelper", "initTableInfo", (assistant, ClassOf(entity)))
        for entity in entities
        if catalog.owns(entity)
    ]


MYBATIS = Library(marker="org.apache.ibatis.session.SqlSession", clients=("org.apache.ibatis.session.", "org.mybatis."))

PLUS = Library(
    marker=f"{_PLUS}.core.metadata.TableInfoHelper",
    clients=(f"{_PLUS}.core.mapper.Mapper", f"{_PLUS}.core.mapper.BaseMapper"),
    ambient=(f"{_PLUS}.extension.toolkit.Db",),
    needs_connection=("saveBatch", "saveOrUpdateBatch", "updateBatchById", "removeBatchByIds"),
    containers=dict.fromkeys((_PLUS_PAGE, f"{_PLUS}.core.metadata.IPage"), Container(_plus_page, holds_many=True)),
    set_up=_table_metadata,
)

FLEX = Library(
    marker="com.mybatisflex.core.BaseMapper",
    clients=("com.mybatisflex.core.BaseMapper",),
    ambient=("com.mybatisflex.core.row.Db",),
    needs_connection=("saveBatch", "saveOrUpdateBatch", "updateBatch"),
    containers={
        _FLEX_PAGE: Container(
            lambda many: New(_FLEX_PAGE, (many.expression, integer(1), integer(10), integer(many.size)), True), True
        )
    },
)

# A mocked mapper never consumes the page that PageHelper keeps in a thread-local.
PAGE_HELPER = Library(
    marker="com.github.pagehelper.PageHelper", clean_up=(Static("com.github.pagehelper.PageHelper", "clearPage"),)
)
