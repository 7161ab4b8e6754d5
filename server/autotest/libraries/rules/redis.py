"""The Redis clients Redisson, Jedis and Lettuce."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("org.redisson.api.", "redis.clients.jedis.", "io.lettuce.core."),
    io_type_names={"cache": r"Redisson\w*|Jedis\w*"},
)
