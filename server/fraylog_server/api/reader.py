"""Everything that only reads a fight, the same for a live table and for an archive."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial

from fraylog.v1 import command_pb2, record_pb2
from fraylog.v1 import table_service_pb2 as pb
from fraylog_eventlog.records import Record

from ..engine.log.audiences import Viewer, not_revealed, observed_board, side_named, viewer_of
from ..engine.log.records import digest
from ..engine.refusal import Refusal, invalid, over_limit
from ..engine.values import GM
from ..history import disputes, parties, transcripts
from ..history.chapters import check_chapter, spans_of
from ..history.computing import Compute, at_once
from ..history.images import no_such_image
from ..history.log import Log, LoggedRecord
from ..history.verifying import archive_pieces
from ..scenarios.export import case_file
from ..scenarios.party import party_file
from . import page
from .features import ARCHIVE_IMAGES, archive_features
from .replays.contents import replay_of
from .wire import books, commands, records, views
from .wire import disputes as wire

RECORDS_IN_A_PAGE_EXPORT = 20_000
_TRANSCRIPTS = (pb.EXPORT_FORMAT_JSONL, pb.EXPORT_FORMAT_MARKDOWN)
TOLD_FORMATS = (*_TRANSCRIPTS, pb.EXPORT_FORMAT_HTML)
"""The exports that tell the whole story. `export` does that work itself, not through `compute`."""


class Reader:
    """Reads a log as far as `head`, and gives only what that seat may know."""

    def __init__(
        self, log: Log, head: LoggedRecord, compute: Compute = at_once, seat: str = GM
    ) -> None:
        self._log = log
        self._rules = log.rules
        self._head = head
        self._compute = compute
        self._seat = seat

    def viewer(self, logged: LoggedRecord, as_side: str = "") -> Viewer | None:
        head, seat = self._head.table, self._seat
        if as_side and viewer_of(logged.table, head, seat):
            raise not_revealed("see as another side")
        return viewer_of(logged.table, head, seat, side_named(head, seat, as_side))

    async def last_open(self, verb: str) -> LoggedRecord:
        """The last record that the seat may read whole."""
        secrecy = self._head.table.secrecy
        if not (secrecy and self.viewer(self._head)):
            return self._head
        if secrecy.revealed < 0:
            raise not_revealed(verb)
        return await self.logged_at(secrecy.revealed)

    async def table_info(self, seat: str) -> record_pb2.TableInfo:
        table = self._head.table
        varies = table.secrecy or views.has_own_map(self._rules, table)
        first = await self.logged_at(0) if varies else self._head
        describe = partial(records.table_info, self._rules, self._head, seat)
        return await self._compute(partial(describe, first.table, self.viewer(first)))

    async def logged_at(self, seq: int | None) -> LoggedRecord:
        if seq is None or seq == self._head.seq:
            return self._head
        return await self._log.logged_at(disputes.check_record(seq, self._head))

    async def get_state(self, seq: int | None, as_side: str = "") -> pb.GetStateResponse:
        logged = await self.logged_at(seq)
        viewer = self.viewer(logged, as_side)
        return await self._compute(
            lambda: pb.GetStateResponse(
                update=records.update(self._rules, logged, viewer),
                state="" if viewer else digest(logged.table.fight),
            )
        )

    async def list_chapters(self) -> pb.ListChaptersResponse:
        return pb.ListChaptersResponse(
            spans=[
                pb.ChapterSpan(
                    chapter=views.chapter(chapter), first_seq=first, last_seq=last, abandoned=undone
                )
                for chapter, first, last, undone in await spans_of(self._log, self._head)
            ]
        )

    async def get_party(self, named: Sequence[str] | None, seq: int | None) -> pb.GetPartyResponse:
        logged = await self.logged_at(seq)
        if self.viewer(logged) and not parties.own_sides(logged.table, self._seat):
            logged = await self.last_open(verb := "save figures from")
            if seq is not None:
                raise not_revealed(verb)
        rules, table, sealed = self._rules, logged.table, bool(self.viewer(logged))
        sides = parties.own_sides(table, self._seat)
        ids = parties.chosen_figures(rules, table, named, sides, sealed=sealed)
        files = await parties.portrait_files(self._log.images, table, ids)
        text = await self._compute(partial(party_file, rules, table, ids, files))
        images = {name: image for image, name in files.items()}
        return pb.GetPartyResponse(ids=ids, scenario=text, images=images)

    async def get_rules(self, seq: int | None) -> pb.GetRulesResponse:
        logged = await self.logged_at(seq)
        board, with_data = logged.table.fight.board, not self.viewer(logged)
        return await self._compute(
            partial(books.table_rules, self._rules, board, with_data=with_data)
        )

    async def explain(self, seq: int, as_side: str = "") -> record_pb2.Explanation:
        rules, logged = self._rules, await self.logged_at(seq)
        viewer = self.viewer(logged, as_side)
        context = await disputes.record_context(
            self._log, self._head, logged, self._compute, viewer, self._seat
        )

        def explain() -> record_pb2.Explanation:
            explanation = records.explanation(rules, logged, context, viewer)
            board, before = logged.table.fight.board, logged.moment.before
            explanation.rules.extend(books.rules_cited(rules, board, explanation.update.lines))
            if before:
                earlier = viewer and viewer_of(before, self._head.table, self._seat, as_side)
                # The sides of one chapter mean nothing in another.
                earlier = earlier if logged.moment.changes_chapter else earlier or viewer
                explanation.before.CopyFrom(views.view(rules, before, earlier))
            return explanation

        return await self._compute(explain)

    async def what_if(self, seq: int, changes: Sequence[command_pb2.Command]) -> pb.WhatIfResponse:
        """It can put a figure anywhere and see what that finds, so it needs the whole board."""
        head = await self.last_open(verb := "try a what-if on")
        if head.seq < seq <= self._head.seq:
            raise not_revealed(verb)
        plain = [commands.read_command(change) for change in changes]
        outcome = await disputes.compare(self._log, head, seq, plain, self._compute)
        return await self._compute(lambda: wire.what_if(self._rules, outcome))

    async def check_image(self, image: str, seq: int | None) -> None:
        """Refuse an image that the seat is not shown at that record, as if there were none.

        With no record named, the last revealed one counts too: a spectator's party is from there.
        """
        disputes.check_record(seq or 0, self._head)
        secrecy = self._head.table.secrecy
        if not (secrecy and self.viewer(self._head)):
            return
        for each in (seq, secrecy.revealed) if seq is None and secrecy.revealed >= 0 else (seq,):
            if image in self._images_shown(await self.logged_at(each)):
                return
        raise no_such_image()

    def _images_shown(self, logged: LoggedRecord) -> list[str]:
        board = logged.table.fight.board
        if viewer := self.viewer(logged):
            board = observed_board(self._rules, board, viewer.audience)
        picture = self._rules.draw_map(board).picture
        portraits = [getattr(each, "portrait", "") for each in board.figures.values()]
        return [*portraits, picture.image] if picture else portraits

    async def replay(self, last: LoggedRecord | None = None) -> pb.Replay:
        last = last or await self.last_open("export")
        logged_records = [logged async for logged in self._log.walk(0, last.seq)]
        return replay_of(self._rules, logged_records, await self._log.image_files(last.seq))

    async def archive_features(self, last: int) -> set[str]:
        def needs(stored: list[Record]) -> set[str]:
            return set(archive_features(self._rules, stored))

        needed = {ARCHIVE_IMAGES} if await self._log.image_sizes(last) else set()
        async for stored in self._log.pages(last):
            with suppress(Refusal):  # A log that cannot be read can still be carried away.
                needed |= await self._compute(partial(needs, stored))
        return needed

    async def last_exported(
        self, kind: pb.ExportFormat.ValueType, chapter: int | None = None
    ) -> LoggedRecord:
        """The last record that an export is made from, or else why there can be none.

        Markdown is the seat's own story, and every other kind of file holds whole records. A
        transcript of one chapter reads on past it, to tell what later rewinds have undone.
        """
        if kind not in pb.ExportFormat.values():
            raise invalid("format", "this server does not know it.")
        last = self._head if kind == pb.EXPORT_FORMAT_MARKDOWN else await self.last_open("export")
        if chapter is not None:
            check_chapter(chapter, self._head)
            if not (spans := await spans_of(self._log, last, chapter)):
                raise not_revealed("export")
            last = last if kind in _TRANSCRIPTS else await self.logged_at(spans[-1].last)
        if kind == pb.EXPORT_FORMAT_HTML and last.seq >= RECORDS_IN_A_PAGE_EXPORT:
            raise over_limit("records for a page (export an archive)", RECORDS_IN_A_PAGE_EXPORT)
        return last

    async def export(
        self, kind: pb.ExportFormat.ValueType, seq: int | None, chapter: int | None = None
    ) -> AsyncIterator[bytes]:
        """A file, in pieces of any size."""
        log, head = self._log, await self.last_exported(kind, chapter)
        if kind == pb.EXPORT_FORMAT_CASE and seq is not None and chapter is not None:
            raise invalid("", "A case is of one action: name a record or a chapter, not both.")
        if seq is not None and chapter is None and head.seq < seq <= self._head.seq:
            raise not_revealed("export")
        if kind == pb.EXPORT_FORMAT_CASE:
            action = await disputes.action_at(log, head, seq, self._compute)
            yield await self._compute(lambda: case_file(self._rules, action).encode())
        elif kind == pb.EXPORT_FORMAT_HTML:
            yield page.replay_page((await self.replay(head)).SerializeToString(deterministic=True))
        elif kind == pb.EXPORT_FORMAT_JSONL:
            async for text in transcripts.json_lines(log, head, chapter):
                yield text.encode()
        elif kind == pb.EXPORT_FORMAT_MARKDOWN:
            async for text in transcripts.markdown(log, head, self._seat, chapter):
                yield text.encode()
        else:
            async for piece in archive_pieces(log, head):
                yield piece
