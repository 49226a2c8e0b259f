"""Each release's replay pages, and what they settle: `python -m tests.releases.pages`.

Run that after pinning a release, or rewording a text. It writes the server's `released.json`.
"""

import asyncio
import json
import tempfile
from importlib.resources import files
from pathlib import Path

from fraylog.v1.table_service_pb2 import EXPORT_FORMAT_HTML
from fraylog_server.api import replays
from fraylog_server.api.offline import OfflineFight
from fraylog_server.api.page import read_page
from fraylog_server.api.replays.checking import wording_at
from fraylog_server.api.replays.differences import texts
from fraylog_server.api.replays.reading import StoredViews
from tests.releases.pinned import RELEASES
from tests.support.replays import whole_records

_EXPORT = """
import sys
from fraylog_server.cli import main
for archive in sys.argv[1:]:
    assert main(["export", archive, "--out", f"{archive}.html"]) == 0
"""


def released_pages(release, code, names, folder):
    """The pages that a release's own code makes of some of its logs."""
    archives = [folder / f"{name}.fray" for name in names]
    for name, path in zip(names, archives, strict=True):
        path.write_bytes(release.archives[name])
    done = code.python("-c", _EXPORT, *archives)
    assert done.returncode == 0, done.stderr
    return [Path(f"{path}.html") for path in archives]


async def settled():
    programs, alike, unlike = set(), set(), set()
    for release in RELEASES:
        with tempfile.TemporaryDirectory() as scratch:
            code = release.unpack(Path(scratch, "code"))
            for path in released_pages(release, code, list(release.archives), Path(scratch)):
                fight = OfflineFight(path.read_bytes())
                programs.add(fight.saved_page.program)
                todays = read_page(await fight.export(EXPORT_FORMAT_HTML)).replay
                views = StoredViews(todays)
                pairs = zip(*map(whole_records, (fight.saved_page.replay, todays)), strict=True)
                for seq, (old, record) in enumerate(pairs):
                    then, wording = set(texts(old)), wording_at(views, seq)
                    for text in set(texts(record)):
                        (alike if text in then else unlike).add(wording.pattern(text))
    return {"programs": sorted(programs), "patterns": sorted(alike - unlike)}


if __name__ == "__main__":
    listing = json.dumps(asyncio.run(settled()), indent=0, ensure_ascii=False)
    Path(files(replays), "released.json").write_text(listing + "\n", "utf-8")
