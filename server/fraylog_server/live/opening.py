"""New tables: from a scenario, from another table's records, or from an archive."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Collection, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

import structlog

from fraylog_eventlog.records import Record
from fraylog_eventlog.store import Entry, TableRow

from ..engine.log.dice import Secret, practice_key
from ..engine.log.records import codec
from ..engine.log.table_events import Forked
from ..engine.referee.automatic import has_automatic_request
from ..engine.referee.referee import Referee
from ..engine.refusal import Reason, Refusal, over_limit
from ..engine.ruleset import AnyRules
from ..engine.table import BOT, Table
from ..history.computing import Compute
from ..history.disputes import check_record
from ..history.images import Images, images_named
from ..history.log import Log, LoggedRecord, entry_for, log_in_memory, next_logged, rules_of
from ..history.verifying import read_archive, verify_records
from ..kit.scenario import Scenario
from . import limits
from .access import new_token, token_hash
from .images import checked_images
from .registry import TableRegistry
from .summaries import packed_summary
from .table import due_ms, now_ms
from .threads import WorkQueue

_PAGE_RECORDS = 128

_logger = structlog.get_logger()


class Opened(NamedTuple):
    table: Table
    tokens: dict[str, str]
    """By seat."""


async def open_table(
    registry: TableRegistry,
    scenario: Scenario,
    seed: int | None,
    bots: Collection[str],
    time_limit_seconds: int,
    images: Images | None = None,
) -> Opened:
    """The scenario must be one that can open, and its `images` must have been checked."""
    await _check_room(registry)
    key = secrets.token_bytes(32) if seed is None else practice_key(seed)
    seating, figures = scenario.seating(bots, time_limit_seconds), scenario.board.figures
    keepers = {seating.seat_of(who, each.side) for who, each in figures.items()} - {BOT}
    step = await asyncio.to_thread(
        _referee(scenario.rules, key).open,
        scenario.identity(_new_table_id(), practice=seed is not None),
        seating,
        scenario.board,
        now_ms(),
        # Bots do not explore, so by themselves they would never meet.
        explore=scenario.explore and not all(seating.seats[each].bot for each in keepers),
    )
    first = next_logged(None, step.body, step.table)
    named = await asyncio.to_thread(images_named, [first.record]) if images else {}
    kept = {name: data for name, data in (images or {}).items() if name in named}
    return await _store(registry, key, [], first, kept)


async def fork_table(
    registry: TableRegistry, log: Log, head: LoggedRecord, at: int | None, compute: Compute
) -> Opened:
    """A table whose log is a copy up to record `at`, and then a record with a new dice anchor."""
    at = head.seq if at is None else check_record(at, head)
    _check_size(at + 1)
    await _check_room(registry)

    def entries_for(records: list[Record]) -> list[Entry]:
        return [entry_for(each, codec(log.rules).body(each.seq, each.body)) for each in records]

    async with registry.long_jobs.turn(log.table_id):
        entries = []
        async for page in log.pages(at):
            entries += await compute(partial(entries_for, page))
        last, key = await log.logged_at(at), secrets.token_bytes(32)
        images = await log.image_files(at)
        forked = Forked(_new_table_id(), head.table.identity.table_id, head.record.hash)
        step = _referee(log.rules, key).fork(last.table, forked, now_ms())
        return await _store(
            registry, key, entries, next_logged(last, step.body, step.table), images
        )


async def import_table(registry: TableRegistry, archive: bytes, at: int | None) -> Opened:
    await _check_room(registry)
    queue = WorkQueue()
    records, images = await queue.run(partial(read_archive, archive))
    _check_size(len(records))

    async def pages() -> AsyncIterator[list[Record]]:
        for first in range(0, len(records), _PAGE_RECORDS):
            yield records[first : first + _PAGE_RECORDS]

    job = partial(_refuse_unless_sound, images)
    async with registry.long_jobs.output("", job, pages(), len(archive)):
        pass
    await checked_images(registry.long_jobs, {f"image {k}": data for k, data in images.items()})
    return await fork_table(registry, *await log_in_memory(records, images), at, queue.run)


def _refuse_unless_sound(images: Images, records: Sequence[Record], _: BinaryIO) -> None:
    report = verify_records(records, images=images).report
    if problems := report.problems:
        message = f"The archive does not verify at record {problems[0].seq}. {problems[0].text}"
        raise Refusal("", message, Reason.DAMAGED)
    if report.unchecked:
        raise Refusal("", report.unchecked[0].text, Reason.TOO_NEW)


def _check_size(records: int) -> None:
    if records > limits.RECORDS_TO_COPY:
        raise over_limit("records to fork or import", limits.RECORDS_TO_COPY)


def _referee(rules: AnyRules, key: bytes) -> Referee:
    return Referee(rules, Secret(key), noise=secrets.token_bytes(16))


def _new_table_id() -> str:
    return secrets.token_hex(8)


async def _check_room(registry: TableRegistry) -> None:
    if await registry.store.count_tables() >= registry.limits.tables:
        raise over_limit("tables on this server (delete some)", registry.limits.tables)


async def _store(
    registry: TableRegistry, key: bytes, earlier: list[Entry], last: LoggedRecord, images: Images
) -> Opened:
    table, identity = last.table, last.table.identity
    entries = [*earlier, entry_for(last.record, last.moment.body)]
    tokens = {seat: new_token() for seat in table.seating.seats}
    rules = rules_of(entries[0].record)
    automatic = has_automatic_request(rules, table)
    await registry.store.create_table(
        TableRow(identity.table_id, identity.title, identity.rules, now_ms()),
        key,
        entries,
        {token_hash(token): seat for seat, token in tokens.items()},
        due_ms(rules, table, automatic=automatic),
        summary=packed_summary(rules, table),
        images=images,
    )
    _logger.info("table opened", table=identity.table_id, rules=identity.rules)
    if automatic:
        await registry.give_due_commands(identity.table_id)
    return Opened(table, tokens)
