"""Checking that a file can be a picture or a portrait, and the limits on those."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from fraylog_eventlog import archive

from ..engine.refusal import Reason, Refusal, invalid, over_limit
from .file_kinds import kind_of_file
from .files import faults_in

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

MAX_BYTES = 48 * 2**20
MAX_PIXELS = 8192 * 8192
MAX_SIDE_PIXELS = 16_383
IMAGES_AT_A_TABLE = archive.MAX_IMAGES
BYTES_AT_A_TABLE = archive.MAX_IMAGE_BYTES
PIXELS_AT_A_TABLE = 400_000_000

_QUICK_BYTES = 512 * 1024
_QUICK_PIXELS = 2_000_000
_SNIFFED_BYTES = 4096
_PNG_END = b"IEND\xaeB`\x82"
_ORIENTATION = 0x0112
_QUARTER_TURNS = (5, 6, 7, 8)


class ImageFacts(NamedTuple):
    """The size is as it is shown, after any turn that its EXIF data asks for."""

    media_type: str
    width: int
    height: int


def check_image(data: bytes, file_name: str) -> ImageFacts:
    """Decodes all of it, which may take seconds, and holds Python's lock for some formats."""
    with faults_in(file_name), _opened(data) as image:
        if image.format == "PNG":
            # Decoding reads neither the checksums of a PNG's pixels nor its end.
            with _opened(data) as again:
                again.verify()
            if _PNG_END not in data:
                raise EOFError
        image.load()
        width, height = image.size[::-1] if _is_turned(image) else image.size
        return ImageFacts(f"image/{(image.format or '').lower()}", width, height)


def check_totals(files: Mapping[str, bytes]) -> None:
    """The limits on all of one table's images together."""
    check_sizes(files)
    if sum(_pixels(data, name) for data, name in _distinct(files).items()) > PIXELS_AT_A_TABLE:
        raise over_limit("pixels in a table's images", PIXELS_AT_A_TABLE)


def _distinct(files: Mapping[str, bytes]) -> dict[bytes, str]:
    return {data: name for name, data in reversed(list(files.items()))}


def check_images(files: Mapping[str, bytes]) -> dict[str, ImageFacts]:
    """All of one table's images, by name. Every limit is checked before any is decoded."""
    check_totals(files)
    facts = {data: check_image(data, name) for data, name in _distinct(files).items()}
    return {name: facts[data] for name, data in files.items()}


def check_sizes(files: Mapping[str, bytes]) -> None:
    check_count(files)
    for name, data in files.items():
        with faults_in(name):
            _check_bytes(data)
    if sum(map(len, files.values())) > BYTES_AT_A_TABLE:
        raise over_limit("bytes in a table's images", BYTES_AT_A_TABLE)


def check_count(images: Collection[object]) -> None:
    if len(images) > IMAGES_AT_A_TABLE:
        raise over_limit("images at a table", IMAGES_AT_A_TABLE)


def are_quick_to_check(files: Mapping[str, bytes]) -> bool:
    """Whether `check_images` takes less than starting a process would. It may refuse as that."""
    check_sizes(files)
    return (
        sum(map(len, files.values())) <= _QUICK_BYTES
        and sum(_pixels(data, name) for name, data in files.items()) <= _QUICK_PIXELS
    )


def _pixels(data: bytes, file_name: str) -> int:
    with faults_in(file_name), _opened(data) as image:
        return image.width * image.height


@contextmanager
def _opened(data: bytes) -> Iterator["ImageFile"]:
    """An image that is within the limits, going by its header."""
    _check_bytes(data)
    kind, reader = _reader_for(data)
    try:
        with reader(BytesIO(data)) as image:
            _check_header(image)
            yield image
    except Refusal:
        raise
    except Exception:  # Pillow's readers raise all kinds of error at a damaged file.
        message = f"this {kind} image is damaged or cut short. Save or download it again."
        raise invalid("", message) from None


def _reader_for(data: bytes) -> tuple[str, type["ImageFile"]]:
    """Not `Image.open`, which has limits and warnings of its own, set for the whole process."""
    from PIL import JpegImagePlugin, PngImagePlugin, WebPImagePlugin

    if data.startswith(b"\x89PNG"):
        return "PNG", PngImagePlugin.PngImageFile
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG", JpegImagePlugin.JpegImageFile
    if data.startswith(b"RIFF") and data.startswith(b"WEBP", 8):
        return "WebP", WebPImagePlugin.WebPImageFile
    if not data:
        raise invalid("", "this file is empty.")
    kind = kind_of_file(data[:_SNIFFED_BYTES])
    what = f"{kind.name}, not" if kind else "not"
    raise invalid("", f"this is {what} a PNG, JPEG or WebP image. Save it as one of those.")


def _check_bytes(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        message = f"too large for an image; the limit is {MAX_BYTES:,} bytes."
        raise Refusal("", message, Reason.OVER_LIMIT)


def _check_header(image: "ImageFile") -> None:
    width, height = image.size
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE_PIXELS:
        message = (
            f"this image is {width:,} by {height:,} pixels; the limit is {MAX_PIXELS:,} pixels, "
            f"and {MAX_SIDE_PIXELS:,} on a side. Scale it down."
        )
        raise Refusal("", message, Reason.OVER_LIMIT)
    if getattr(image, "is_animated", False):
        raise invalid("", "this is an animation. Save one frame of it as a still image.")


def _is_turned(image: "ImageFile") -> bool:
    if image.format == "WEBP":
        return False  # Chromium draws a WebP as it is stored, whatever its EXIF data says.
    try:
        return image.getexif().get(_ORIENTATION) in _QUARTER_TURNS
    except Exception:  # A browser shows an image whose EXIF data is damaged as it is stored.
        return False
