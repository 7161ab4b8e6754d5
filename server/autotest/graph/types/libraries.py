"""What we know of common libraries without their jars: which do I/O, what their methods return, what they throw."""

import re

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, passing
from autotest.graph.types.annotations import in_ancestry, on_class
from autotest.graph.types.resolved import UNKNOWN, Type, supertypes, type_of

_BOUNDARIES = {
    "cache": r"\w*Redis\w*(Template|Operations)|Redisson\w*|Jedis\w*|CacheManager|(Value|Hash|Z?Set|List)Operations",
    "database": r"\w*(Jdbc|Mongo|R2dbcEntity|Cassandra|Elasticsearch|Neo4j)(Template|Operations|Client)|EntityManager"
    r"|SqlSession\w*|DataSource|DSLContext|DatabaseClient|JPAQueryFactory|\w*Repository|Jpa\w*Executor"
    r"|\w*BaseMapper\w*|I?Service|ServiceImpl",
    "http": r"\w*RestTemplate|RestOperations|RestClient|WebClient|\w*HttpClient",
    "message": r"(Kafka|Rabbit|Amqp|Jms|RocketMQ|SimpMessaging|Sqs)Template|StreamBridge|ApplicationEventPublisher",
    "mail": r"\w*MailSender\w*",
    "storage": r"AmazonS3\w*|S3\w*Client|MinioClient|OSS(Client)?|GridFsTemplate",
}
_BOUNDARY = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _BOUNDARIES.items()))
_SAME_ELEMENTS = re.compile(
    r"(parallelS|s)tream|filter|sorted|distinct|limit|skip|peek|iterator|values|subList|find(First|Any)|min|max|or"
    r"|to(List|Set)|collect(List)?|(switch|default)IfEmpty|doOn\w+|get(Content|Records|List)|reversed|entrySet|take"
)
_ONE_ELEMENT = re.compile(
    r"get(First|Last|OrDefault|Body|Value|Object|IfAvailable)?|orElse\w*|next|remove|poll|pop|computeIfAbsent|block|join"
)
_WRAPPING = {"of", "ofNullable", "just", "justOrEmpty", "asList", "singletonList", "completedFuture"}
_MANY_ENTITIES = re.compile(r"findById|find(All|One)\w*|saveAll\w*|list\w*|page|select(List|Batch|Page|ByIds)\w*")
_ONE_ENTITY = re.compile(r"save(AndFlush)?|get(One|ById|ReferenceById)|select(One\w*|ById)")
_EXCEPTION_PARENTS = {
    "Exception": "Throwable",
    "Error": "Throwable",
    "AssertionError": "Error",
    "NumberFormatException": "IllegalArgumentException",
    "ResponseStatusException": "ErrorResponseException",
    "MethodArgumentNotValidException": "BindException",
    "ConstraintViolationException": "ValidationException",
    **dict.fromkeys(("FileNotFoundException", "MalformedURLException", "JsonProcessingException"), "IOException"),
    **dict.fromkeys(("UnsupportedEncodingException", "UnknownHostException"), "IOException"),
    **dict.fromkeys(("BadCredentialsException", "UsernameNotFoundException"), "AuthenticationException"),
    **dict.fromkeys(("DataIntegrityViolationException", "EmptyResultDataAccessException"), "DataAccessException"),
    "DuplicateKeyException": "DataIntegrityViolationException",
    **dict.fromkeys(
        ("RuntimeException", "IOException", "SQLException", "InterruptedException", "ParseException", "BindException")
        + ("ExecutionException", "TimeoutException", "MessagingException", "ServletException", "URISyntaxException"),
        "Exception",
    ),
}


def element_of(container: Type) -> Type:
    if container.dimensions:
        return container._replace(dimensions=container.dimensions - 1)
    return container.arguments[-1] if container.arguments else UNKNOWN


def boundary_kind(index: Index, receiver: Type) -> str | None:
    """What a method that has no body in the project talks to, when it is called on this type."""
    return _boundary_of_class(index, receiver.source) if receiver.source else _boundary_by_name(receiver)


def is_repository_class(index: Index, candidate: JavaClass) -> bool:
    return on_class(index, candidate, ("Repository",)) is not None


def returned_by(index: Index, receiver: Type, method: str, arguments: list[Type]) -> Type:
    """A lambda or method reference among the arguments counts as what it returns."""
    if receiver.source:
        return _inherited_result(index, receiver, method)
    first = arguments[0] if arguments else UNKNOWN
    if arguments and arguments[-1].name == "Class":
        named = element_of(arguments[-1])
        return _container(named) if re.search("List|Array|Mono|Flux|Entity|Provider", method) else named
    if method in ("map", "thenApply") or method in _WRAPPING:
        return _container(first)
    if method in ("flatMap", "flatMapMany", "requireNonNull", "then") or (method == "stream" and arguments):
        return first
    if receiver.arguments and _SAME_ELEMENTS.fullmatch(method):
        return (
            _container(_container(element_of(receiver))) if method == "entrySet" else _container(element_of(receiver))
        )
    return element_of(receiver) if _ONE_ELEMENT.fullmatch(method) else UNKNOWN


def inherited_mapper(index: Index, service: Type) -> Type:
    """The mapper that MyBatis-Plus and MyBatis-Flex services inherit."""
    bases = (each for each in supertypes(index, service) if each.simple_name == "ServiceImpl" and each.arguments)
    return next((base.arguments[0] for base in bases), UNKNOWN)


def exception_lineage(index: Index, exception: Type) -> tuple[str, ...]:
    """Simple names up to Throwable. A library's exception that we do not know counts as unchecked."""
    names = [
        each.simple_name
        for each in supertypes(index, exception)
        if not each.source or each.source.declaration.kind == "class"
    ]
    names = [name for name in names if name != "Serializable"]
    while names and names[-1] != "Throwable":
        names.append(_EXCEPTION_PARENTS.get(names[-1], "RuntimeException"))
    return tuple(names)


def _container(element: Type) -> Type:
    return Type("Iterable", None, (element,))


def _boundary_by_name(library_type: Type) -> str | None:
    match = _BOUNDARY.fullmatch(library_type.simple_name)
    return match.lastgroup if match else None


@passing
def _boundary_of_class(index: Index, declared: JavaClass) -> str | None:
    if declared.declaration.kind == "interface":
        exchanges = (
            each.name.endswith("Exchange") for method in declared.declaration.methods for each in method.annotations
        )
        if any(exchanges) or in_ancestry(index, declared, ("FeignClient", "HttpExchange")):
            return "http"
        is_mapstruct = any(
            name.startswith("org.mapstruct")
            for name in (*declared.file.facts.imports.values(), *declared.file.facts.wildcards)
        )
        if re.search("(Repository|Mapper|Dao|DAO)$", declared.name) and not is_mapstruct:
            return "database"
    if is_repository_class(index, declared):
        return "database"
    bases = [each for each in supertypes(index, type_of(declared)) if each.source is None]
    return next(filter(None, map(_boundary_by_name, bases)), None)


def _inherited_result(index: Index, receiver: Type, method: str) -> Type:
    if method in ("getBaseMapper", "getMapper"):
        return inherited_mapper(index, receiver)
    for base in supertypes(index, receiver):
        if base.source is None and base.arguments and _boundary_by_name(base):
            entity = base.arguments[-1 if "Service" in base.simple_name else 0]
            if _MANY_ENTITIES.fullmatch(method) or re.match("Reactive|R2dbc", base.simple_name):
                return _container(entity)
            return entity if _ONE_ENTITY.fullmatch(method) else UNKNOWN
    return UNKNOWN
