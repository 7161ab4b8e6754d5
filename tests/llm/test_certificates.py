"""A model server on loopback whose certificate only a company's own store knows."""

import ipaddress
import ssl
import threading
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from autotest.llm.transport import HttpTransport, NoResponse
from tests.llm.scripted_server import ScriptedServer, says


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """One file with a self-signed certificate and its key."""
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=A company")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    signed = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "company.pem").write_bytes(signed.public_bytes(pem) + private)
    return tmp_path / "company.pem"


def status_over_tls(certificate):
    server = ScriptedServer()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    server._http.socket = context.wrap_socket(server._http.socket, server_side=True)
    server.script = [says("yes")]
    url = server.url.replace("http:", "https:")
    with server:
        return HttpTransport(server.settings(url=url)).post(url, {}, {}, threading.Event()).status


def test_an_unknown_certificate_is_refused(certificate):
    with pytest.raises(NoResponse, match="CERTIFICATE_VERIFY_FAILED"):
        status_over_tls(certificate)


def test_the_systems_store_is_trusted(certificate, monkeypatch):
    def load_the_store(context):
        context.load_verify_locations(certificate)

    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", load_the_store)
    assert status_over_tls(certificate) == 200


def test_a_file_that_the_user_names_is_trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert status_over_tls(certificate) == 200
