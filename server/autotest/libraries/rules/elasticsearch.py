"""The Elasticsearch clients."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("co.elastic.clients.", "org.elasticsearch.client."),
    io_type_names={"database": r"\w*Elasticsearch(Template|Operations|Client)"},
    outbound=("co.elastic.clients.", "org.elasticsearch.client.", "org.springframework.data.elasticsearch."),
)
