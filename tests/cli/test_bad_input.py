"""Unusable input gets one clear line and exit status 2."""

import socket
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        ("veriffy", "Did you mean 'verify'"),
        ("verify", "FIGHT"),
        ("verify missing.fray", "missing.fray: No such file"),
        ("verify .", "directory"),
        ("verify notes.txt", "not a Fraylog archive"),
        ("verify GM --head abc", "64 hex digits"),
        ("import notes.txt", "not a Fraylog archive"),
        ("new dual", '"duel"'),
        ("new missing.toml", "missing.toml"),
        ("new notes.txt", "notes.txt"),
        ("new duel --bot read", '"red"'),
        ("new duel --seed -1", "--seed"),
        ("new duel --server nowhere:port", "HOST:PORT"),
        ("new duel --ca-file missing.pem", "missing.pem"),
        ("demo --rules chess", "rule set"),
        ("rules chess", "rule set"),
        ("rule notes.txt", "notes.txt"),
        ("samples dual", '"duel"'),
        ("play notes.txt", "not an invite link"),
        ("bot SPECTATOR", "spectator"),
        ("explain GM 999", "999"),
        ("replay GM --at 999", "999"),
        ("explain GM 99999999999", "SEQ"),
        ("export GM --out f.pdf", ".fray"),
        ("export GM --out f.md --at 1", "--at"),
        ("export GM --out nowhere/f.fray", "nowhere/f.fray"),
        ("whatif GM 0 --face bram", "FIGURE=FACING"),
        ("whatif GM 0 --set dx=9", "FIGURE.KEY=VALUE"),
        ("whatif GM 0 --change 'open", "quotation mark"),
        ("whatif GM 0 --adopt", "--why"),
        ("whatif notes.txt 0 --adopt --why So", "GM's link"),
        ("rewind RED --to 0 --why So", "Only the GM"),
        ("fork RED", "GM"),
        ("do RED tackle target=brum", '"bram"'),
        ("do RED tackle bram", "key=value"),
        ("do RED tackle target=bram target=ada", "twice"),
        ("do RED tackle target=bram drop=[1.5]", "not a list"),
        ("do RED tackle --for adda", '"ada"'),
        ("do GM time-limit seconds=99999999999999", "at most 30 days"),
        ("note RED 0 \udcff", "not text"),
        ("invite GM red --replace --revoke", "not both"),
        ("recover nothing", "table"),
        ("restore missing.db --db new.db", "missing.db"),
    ],
)
def test_bad_input_is_named(fraylog, links, arguments, saying):
    Path("notes.txt").write_text("Bring dice.")
    words = [links.get(word.lower()) if word.isupper() else word for word in arguments.split()]
    assert saying in fraylog.complaint(*words)


def test_no_server_is_one_line(fraylog, links):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        for arguments in (["new", "duel"], ["watch", links["red"]]):
            assert f"No Fraylog server answers at {address}" in fraylog.complaint(
                *arguments, "--server", address
            )


@pytest.mark.parametrize("key", ["wrong", "clé", ""])
def test_a_wrong_or_missing_host_key_is_one_line(fraylog, monkeypatch, key):
    monkeypatch.setenv("FRAYLOG_HOST_KEY", key)
    assert "host key" in fraylog.complaint("new", "duel")
