"""MyBatis-Plus, whose mappers and services inherit their queries."""

from collections.abc import Sequence

from autotest.libraries.rule import ClassLookup, Container, Content, Library
from autotest.model.expressions import ClassOf, Edit, Edited, Expression, Literal, New, Static
from autotest.model.java_types import JavaType

_PACKAGE = "com.baomidou.mybatisplus"
_BASE_MAPPER = f"{_PACKAGE}.core.mapper.BaseMapper"
_TABLE_INFO_HELPER = f"{_PACKAGE}.core.metadata.TableInfoHelper"
_PAGE = f"{_PACKAGE}.extension.plugins.pagination.Page"


def _page(many: Content) -> Expression:
    edits = (
        Edit("call", "setRecords", (many.expression,)),
        Edit("call", "setTotal", (Literal("long", str(many.size)),)),
    )
    return Edited(New(_PAGE, is_generic=True), edits, JavaType(_PAGE, (many.element,)))


def _table_metadata(classes: ClassLookup, mocked: Sequence[JavaType]) -> list[Expression]:
    """Lambda wrappers and `removeById` read what MyBatis-Plus would have built while it started."""
    mappers = (classes.view_as(mock, _BASE_MAPPER) for mock in mocked)
    entities = sorted({mapper.argument().name for mapper in mappers if mapper})
    configuration = New(f"{_PACKAGE}.core.MybatisConfiguration")
    assistant = New("org.apache.ibatis.builder.MapperBuilderAssistant", (configuration, ""))
    return [
        Static(_TABLE_INFO_HELPER, "initTableInfo", (assistant, ClassOf(entity)))
        for entity in entities
        if classes.owns(entity)
    ]


RULE = Library(
    marker=_TABLE_INFO_HELPER,
    clients=(f"{_PACKAGE}.core.mapper.Mapper", _BASE_MAPPER),
    mocked_static_classes=(f"{_PACKAGE}.extension.toolkit.Db",),
    direct_database_methods=("saveBatch", "saveOrUpdateBatch", "updateBatchById", "removeBatchByIds"),
    containers=dict.fromkeys((_PAGE, f"{_PACKAGE}.core.metadata.IPage"), Container(_page, holds_many=True)),
    set_up=_table_metadata,
    io_type_names={"database": r"\w*BaseMapper\w*|I?Service|ServiceImpl"},
    mapper_service_bases=("ServiceImpl",),
    mapper_fields=("baseMapper",),
    mapper_getters=("getBaseMapper",),
    entity_container_methods=(r"list\w*", "page", r"select(List|Batch|Page|ByIds)\w*"),
    entity_methods=("get(One|ById)", r"select(One\w*|ById)"),
    infrastructure_packages=("com.baomidou.",),
    id_annotations=("TableId",),
    static_holders=(_TABLE_INFO_HELPER, f"{_PACKAGE}.extension.toolkit.SqlHelper"),
)
