"""Both generations of the AWS SDK, and Spring Cloud AWS's template for SQS."""

from autotest.libraries.rule import Library

RULE = Library(
    clients=("com.amazonaws.services.", "software.amazon.awssdk.services."),
    io_type_names={"message": "SqsTemplate", "storage": r"AmazonS3\w*|S3\w*Client"},
    outbound=("com.amazonaws.services.", "software.amazon.awssdk.services."),
)
