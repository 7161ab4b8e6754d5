"""One JSON request over HTTP, with retries. Follows no redirect, so a key reaches only the server that was named."""

import ipaddress
import json
import math
import os
import queue
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Protocol
from urllib.parse import urlsplit

import certifi
import httpx
import truststore

from autotest.llm.provider import ModelError
from autotest.llm.settings import ModelSettings
from autotest.model.errors import Cancelled

MAX_REPLY_BYTES = 8_000_000
LONGEST_WAIT_SECONDS = 120.0
FIRST_WAIT_SECONDS = 0.5
STOP_CHECK_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Response:
    """An HTTP response, read in full."""

    status: int
    headers: Mapping[str, str]  # names in lower case
    text: str


class NoResponse(Exception):
    """The connection failed, broke or timed out."""


class Transport(Protocol):
    """Sends one HTTP request."""

    def post(self, url: str, headers: Mapping[str, str], body: Mapping[str, Any], stop: threading.Event) -> Response:
        """Raises NoResponse, or Cancelled once `stop` is set."""

    def close(self) -> None: ...


class HttpTransport:
    """The transport that uses the network, within the settings' time limits."""

    def __init__(self, settings: ModelSettings) -> None:
        self._seconds = settings.read_timeout_ms / 1000
        timeout = httpx.Timeout(self._seconds, connect=settings.connect_timeout_ms / 1000)
        try:
            trusted = _trusted_authorities()
            # A proxy cannot reach a local server.
            direct = httpx.HTTPTransport(verify=trusted) if _is_loopback(settings.url) else None
            self._client = httpx.Client(timeout=timeout, follow_redirects=False, transport=direct, verify=trusted)
        except (ImportError, ValueError, OSError) as error:
            cause = f"The proxy or certificate settings cannot be used ({type(error).__name__})."
            raise ModelError("model-unreachable", cause, "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE.") from None

    def post(self, url: str, headers: Mapping[str, str], body: Mapping[str, Any], stop: threading.Event) -> Response:
        # A blocked read cannot be interrupted, so it happens in a thread that we can walk away from.
        outcomes: queue.SimpleQueue[Response | NoResponse] = queue.SimpleQueue()
        content = json.dumps(body).encode()
        threading.Thread(target=lambda: outcomes.put(self._exchange(url, headers, content)), daemon=True).start()
        while not stop.is_set():
            with suppress(queue.Empty):
                outcome = outcomes.get(timeout=STOP_CHECK_SECONDS)
                if isinstance(outcome, NoResponse):
                    raise outcome
                return outcome
        raise Cancelled

    def close(self) -> None:
        self._client.close()

    def _exchange(self, url: str, headers: Mapping[str, str], content: bytes) -> Response | NoResponse:
        # A busy server may send blank lines for ever, and then no read times out.
        deadline = time.monotonic() + self._seconds
        received = bytearray()
        try:
            with self._client.stream("POST", url, headers=headers, content=content) as response:
                for chunk in response.iter_bytes():
                    received += chunk
                    if time.monotonic() > deadline:
                        return NoResponse(f"no whole answer within {self._seconds:g} s")
                    if len(received) > MAX_REPLY_BYTES:
                        return NoResponse(f"the answer is larger than {MAX_REPLY_BYTES:,} bytes")
                return Response(response.status_code, dict(response.headers), received.decode("utf-8-sig", "replace"))
        except Exception as error:  # whatever escaped this thread would leave the caller waiting
            return NoResponse(str(error) or type(error).__name__)


def post_with_retries(
    transport: Transport,
    settings: ModelSettings,
    url: str,
    headers: Mapping[str, str],
    body: Mapping[str, Any],
    stop: threading.Event,
) -> Response:
    """The first response that another try would not change, or the last one."""
    attempt = 0
    while True:
        is_last = attempt >= settings.retries
        wait = min(FIRST_WAIT_SECONDS * 2 ** min(attempt, 8), LONGEST_WAIT_SECONDS)
        try:
            response = transport.post(url, headers, body, stop)
        except NoResponse as error:
            if is_last:
                cause = f"{urlsplit(url).hostname} did not answer: {error}."
                raise ModelError("model-unreachable", cause, "Check the model's URL, or raise readTimeoutMs.") from None
        else:
            asked = _retry_after_seconds(response.headers)
            wait = wait if asked is None else asked
            if is_last or not _is_temporary_failure(response) or wait > LONGEST_WAIT_SECONDS:
                return response
        if stop.wait(wait):
            raise Cancelled
        attempt += 1


def _trusted_authorities() -> ssl.SSLContext:
    """Those that the user's variables name; else the system's, where a company puts its own, and certifi's."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return httpx.create_ssl_context()
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())  # a slim container has no store
    return context


def _is_temporary_failure(response: Response) -> bool:
    if response.status == httpx.codes.TOO_MANY_REQUESTS:
        return "insufficient_quota" not in response.text
    return response.status in (408, 409) or response.status >= 500


def _retry_after_seconds(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0.0)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0.0)
    return None


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
