"""An https link means TLS, with the certificate checked. Python's test is in tests/client."""

import pytest
import trustme

import fraylog_client
from tests.conformance.driver import Driver
from tests.support.servers import Server


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    """A link to a server with TLS, and the file of the authority that vouches for it."""
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(trusted := folder / "authority.pem")
    identity = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    identity.write_to_path(both := folder / "identity.pem")
    with Server(folder, None, "--tls-cert", both, "--tls-key", both) as server:
        with fraylog_client.Host(server.grpc, server.host_key, ca_file=trusted) as host:
            link = host.open_table("duel").invites[0].link
        yield link, trusted


@pytest.mark.parametrize(
    ("language", "setting"), [("typescript", "NODE_EXTRA_CA_CERTS"), ("go", "SSL_CERT_FILE")]
)
def test_only_a_trusted_certificate_will_do(language, setting, drivers, secured):
    link, trusted = secured
    wary = drivers(language)
    assert wary.ask("watch", link=link, patience_ms=1) == {"error": {"type": "connection"}}
    trusting = Driver(["env", f"{setting}={trusted}", *wary.command])
    try:
        assert trusting.ask("watch", link=link, until=0) == {"ok": None}
    finally:
        trusting.stop()
