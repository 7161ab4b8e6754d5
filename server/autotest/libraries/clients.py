"""Client libraries for caches, queues, schedulers, storage and HTTP."""

from autotest.libraries.rule import Library

CLIENTS = Library(
    marker="java.lang.Object",
    clients=(
        "org.redisson.api.",
        "redis.clients.jedis.",
        "io.lettuce.core.",
        "org.quartz.Scheduler",
        "org.jooq.DSLContext",
        "org.apache.kafka.clients.",
        "org.apache.rocketmq.",
        "co.elastic.clients.",
        "org.elasticsearch.client.",
        "io.minio.MinioClient",
        "com.amazonaws.services.",
        "software.amazon.awssdk.services.",
        "com.aliyun.oss.OSS",
        "com.google.cloud.storage.Storage",
        "okhttp3.OkHttpClient",
        "org.apache.http.client.HttpClient",
        "org.apache.hc.client5.http.classic.HttpClient",
    ),
    io_calls=(
        "okhttp3.Call.execute",
        "org.apache.http.impl.client.",
        "com.jcraft.jsch.",
        "javax.mail.Transport.",
        "jakarta.mail.Transport.",
    ),
)

HUTOOL = Library(
    marker="cn.hutool.extra.spring.SpringUtil",
    ambient=("cn.hutool.crypto.digest.BCrypt",),  # slow on purpose, and salted
    holders=("cn.hutool.extra.spring.SpringUtil",),
    io_calls=("cn.hutool.http.HttpUtil.", "cn.hutool.http.HttpRequest.", "cn.hutool.extra.mail.", "cn.hutool.jwt."),
)
