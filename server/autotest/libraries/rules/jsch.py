"""JSch, a client for SSH and SFTP."""

from autotest.libraries.rule import Library

RULE = Library(
    io_calls=("com.jcraft.jsch.",),
    outbound=("com.jcraft.jsch.",),
)
