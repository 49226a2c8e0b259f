"""Image files, and a scenario that names some."""

import random
from hashlib import sha256
from io import BytesIO

from PIL import Image

from fraylog_client.features import FEATURES
from fraylog_client.links import Link
from tests.support.wire import Caller, Grpc, host_of

EVERY_FEATURE = ",".join(FEATURES)

PICTURED = """
rules = "llcf"
options = { initiative = "fixed" }
map = { width = 8, height = 6, image = "cave.png" }
figure = [
    { id = "ada", side = "red", at = [2, 2], ready = ["sword"], portrait = "ada.jpg" },
    { id = "bram", side = "blue", at = [3, 2], ready = ["sword"], portrait = "bram.webp" },
]
"""


def encoded(image, kind="PNG", **options):
    out = BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def noise(kind="PNG", size=(24, 16), seed=0, **options):
    """As a PNG it takes three bytes for each pixel."""
    pixels = random.Random(seed).randbytes(3 * size[0] * size[1])
    return encoded(Image.frombytes("RGB", size, pixels), kind, **options)


FILES = {"cave.png": noise(), "ada.jpg": noise("JPEG"), "bram.webp": noise("WEBP")}


def hash_of(data):
    return sha256(data).hexdigest()


def by_hash(files):
    return {hash_of(data): data for data in files.values()}


def seats_at(server, opened, transport=Grpc):
    seats = {
        each.seat: Caller(server, Link.parse(each.link).token, opened.table_id, transport)
        for each in opened.invites
    }
    for seat in seats.values():
        seat.transport.features = EVERY_FEATURE
    return seats


def open_pictured(server, files=FILES, text=PICTURED, transport=Grpc):
    images = [{"name": name, "data": data} for name, data in files.items()]
    scenario = {"file": text.encode(), "file_name": "cave.toml", "images": images}
    reply = host_of(server, transport).call("OpenTable", scenario=scenario, seed=1)
    return seats_at(server, reply.opened, transport)


def fetch(seat, image):
    return b"".join(piece.data for piece in seat.stream("GetImage", image=image))
