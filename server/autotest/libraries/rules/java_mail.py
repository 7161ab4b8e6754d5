"""JavaMail and Jakarta Mail, used without Spring's sender."""

from autotest.libraries.rule import Library

RULE = Library(
    io_calls=("javax.mail.Transport.", "jakarta.mail.Transport."),
    exception_parents={"MessagingException": "Exception"},
    # The health check would look for the real sender, which is a mock.
    application_properties={
        f"{root}.mail.Session": {"management.health.mail.enabled": "false"} for root in ("javax", "jakarta")
    },
    outbound=("javax.mail.Transport.", "jakarta.mail.Transport."),
)
