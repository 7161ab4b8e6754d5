"""JavaMail and Jakarta Mail, used without Spring's sender."""

from autotest.libraries.rule import Library

RULE = Library(
    io_calls=("javax.mail.Transport.", "jakarta.mail.Transport."),
    exception_parents={"MessagingException": "Exception"},
    outbound=("javax.mail.Transport.", "jakarta.mail.Transport."),
)
