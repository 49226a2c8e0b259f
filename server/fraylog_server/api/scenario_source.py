"""The scenario that a request names or carries."""

from fraylog.v1.host_service_pb2 import Scenario
from fraylog.v1.table_service_pb2 import NextFightRequest

from ..engine.refusal import invalid
from ..scenarios.images import check_count
from ..scenarios.scenario import Source, sample_source
from .images import FILE_NAME_CHARACTERS


def scenario_source(message: Scenario | NextFightRequest) -> Source:
    """Its images are a sample's own."""
    match message.WhichOneof("source"):
        case "sample":
            return sample_source(message.sample)
        case "file":
            return Source(message.file, message.file_name[-FILE_NAME_CHARACTERS:] or "scenario", {})
    raise invalid("scenario", "name a sample, or give a file.")


def source_with_images(message: Scenario | NextFightRequest) -> Source:
    check_count(message.images)
    data, name, images = scenario_source(message)
    return Source(data, name, {**images, **{each.name: each.data for each in message.images}})
