"""Bringing the next scenario, with its images, to a table in play."""

import asyncio
from collections.abc import Sequence
from functools import partial

from fraylog_eventlog.records import Record

from ..engine.log.records import Request, encode
from ..engine.referee.referee import Step
from ..engine.table import Table
from ..history.images import images_named
from ..scenarios.images import check_totals
from ..scenarios.scenario import Illustrated
from .images import checked_images
from .registry import TableRegistry
from .table import LiveTable, Receipt, now_ms


async def next_fight(
    registry: TableRegistry, live: LiveTable, request: Request, loaded: Illustrated
) -> Receipt:
    store, table_id = registry.store, live.log.table_id
    stored = await store.image_sizes(table_id) if loaded.images else {}
    if new := {name: data for name, data in loaded.images.items() if name not in stored}:
        await checked_images(registry.long_jobs, loaded.files)
        # An archive must be able to carry the images of every chapter.
        await asyncio.to_thread(check_totals, await live.log.images.read(stored) | new)

    async def steps(table: Table) -> Sequence[Step]:
        scenario = loaded.scenario.as_next()
        decide = partial(live.referee.next_fight, table, request, scenario, now_ms())
        step = await live.playing.run(decide)
        if new:
            named = await asyncio.to_thread(_images_in, step)
            await store.add_images(table_id, {name: new[name] for name in new if name in named})
        return [step]

    receipt = await live.commit(steps, request)
    assert receipt
    return receipt


def _images_in(step: Step) -> dict[str, int]:
    """A figure that was replaced or left out takes its portrait with it."""
    return images_named([Record(step.body.seq, encode(step.body), b"")])
