"""One seat at one table, for asyncio."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import TypeVar

from fraylog.v1 import table_service_pb2 as api
from fraylog.v1.command_pb2 import Command, Decision, Offer
from fraylog.v1.record_pb2 import Explanation, Update

from .chapters import ChapterCalls
from .checking import Checker, Head
from .commands import new_id, own_decisions
from .connection import CALL_SECONDS as CALL_SECONDS
from .connection import RETRY_SECONDS, TRANSIENT, Connection, FilePath
from .errors import BadImage, Illegal, Invalid, Stale, Waiting
from .links import Link
from .plans import PlanCalls

T = TypeVar("T")


class AsyncTable(ChapterCalls, PlanCalls):
    """A seat at the table that an invite link leads to. It joins on `async with` or a first call.

    `server` overrides the link's gRPC address. `ca_file` holds the certificates to trust, and turns
    TLS on. `seen` is a `head` kept from earlier, which the log must still hold. A call rides out an
    outage of up to `retry_seconds`; a stream that has once connected never gives up.
    """

    def __init__(
        self,
        link: str,
        *,
        server: str | None = None,
        ca_file: FilePath | None = None,
        seen: Head | None = None,
        retry_seconds: float = RETRY_SECONDS,
    ) -> None:
        parsed = Link.parse(link)
        address = server or parsed.address
        connect = partial(Connection, address, parsed.token, parsed.tls, ca_file, parsed.table_id)
        super().__init__(connect, parsed.table_id, seen, retry_seconds)
        self._offered: tuple[str | None, int] = (None, 0)

    async def submit(
        self,
        command: Command,
        *,
        bot: bool = False,
        command_id: str | None = None,
        further: Iterable[Command] = (),
    ) -> api.SubmitResponse:
        """Give a command, which takes effect once however often it has to be sent.

        `bot` says that a program chose it, which lets a fight that goes nowhere end in a draw.
        `further` answers are stored with it, up to the first refused, and are taken back with it.
        """
        request = api.SubmitRequest(
            table_id=self._id,
            command_id=command_id or new_id(),
            command=command,
            bot=bot,
            further=further,
        )
        receipt: api.SubmitResponse | None = None
        async with self._answering(command.decision_id):
            if self._playing:
                with suppress(*TRANSIENT):
                    receipt = await self._playing.submit(request)
            receipt = receipt or await self._call(self._stub.Submit, request)
        self._history.saw(receipt.seq, receipt.hash)
        return receipt

    async def preview(self, command: Command, at_seq: int | None = None) -> api.PreviewResponse:
        """A command's next blank, warnings, modifiers and chance. It never rolls."""
        request = api.PreviewRequest(table_id=self._id, command=command, at_seq=at_seq)
        async with self._answering(command.decision_id):
            return await self._call(self._stub.Preview, request)

    async def offers(self, decision: Decision) -> list[Offer]:
        """A decision's offers. If they were omitted, the server is asked for them as they are now.

        Any record may change them, so ask again after each. A closed decision raises `Stale`.
        """
        if not decision.offers_omitted:
            return list(decision.offers)
        request = api.GetOffersRequest(table_id=self._id, decision_id=decision.id)
        async with self._answering(decision.id):
            return list((await self._call(self._stub.GetOffers, request)).offers)

    async def offers_against(self, decision_id: str, target: str) -> list[api.TargetedOffer]:
        """All that the deciding figure can do to another this turn, with any move that it takes."""
        request = api.GetOffersAgainstRequest(
            table_id=self._id, decision_id=decision_id, target=target
        )
        async with self._answering(decision_id):
            return list((await self._call(self._stub.GetOffersAgainst, request)).offers)

    async def suggest(self, decision_id: str) -> Command:
        """What the server's bot would answer."""
        request = api.SuggestRequest(table_id=self._id, decision_id=decision_id)
        async with self._answering(decision_id):
            return (await self._call(self._stub.Suggest, request)).command

    def updates(
        self,
        from_seq: int | None = None,
        *,
        skip_old_views: bool = False,
        play: bool = False,
        offers_on_demand: bool = False,
        as_side: str = "",
        remember: bool = False,
    ) -> AsyncGenerator[Update, None]:
        """Each record from `from_seq` (or the latest) on, checked, with no gap or repeat.

        Only `close` ends it, since a finished fight can be rewound. With `play`, `submit` uses
        the same stream for as long as it is open, which is faster. So is `offers_on_demand`: a view
        then has the offers of just one decision, and `offers` gives those of any.

        Of a `sealed` update only the hash and the public dice are checked. A reveal is given once
        all that it opens has been. `as_side` gives records sealed, as that side was sent them.
        `remember` says that a person is reading: how far it gets is then kept as `left_at_seq`.
        """
        how = api.WatchRequest(
            skip_old_views=skip_old_views or from_seq is None,
            offers_on_demand=offers_on_demand,
            as_side=as_side,
            remember=remember,
        )
        return self._follow(from_seq, how, play)

    async def decisions(
        self,
        on_update: Callable[[Update], object] | None = None,
        *,
        offers_on_demand: bool = False,
        optional: bool = False,
        stay: bool = False,
    ) -> AsyncGenerator[Decision, None]:
        """This seat's next decision, each time that it has one, until the fight is over.

        Answer one before asking for the next. If the fight moves on meanwhile and spoils the
        answer, that raises `Stale`: go on to the next. `on_update` is shown each record on the way.
        With `offers_on_demand`, which is faster, take a decision's offers from `offers`.
        While the table explores it waits, unless it is asked for `optional` decisions too.
        With `stay` it also waits when the fight is over, for a ruling or the next chapter.
        """
        async with aclosing(self._updates_and_decisions(offers_on_demand, optional, stay)) as items:
            async for item in items:
                if isinstance(item, Decision):
                    yield item
                elif on_update:
                    on_update(item)

    async def get_state(self, seq: int | None = None, *, as_side: str = "") -> api.GetStateResponse:
        """One record (or the latest), with the fight after it and that fight's digest."""
        request = api.GetStateRequest(table_id=self._id, seq=seq, as_side=as_side)
        ask = partial(self._call, self._stub.GetState, request)
        return await self._check_alone(ask, lambda reply: reply.update, seq, as_side)

    async def get_rules(self, seq: int | None = None) -> api.GetRulesResponse:
        """The table's rule book and house rules: now, or as they stood after record `seq`."""
        return await self._call(
            self._stub.GetRules, api.GetRulesRequest(table_id=self._id, seq=seq)
        )

    async def explain(self, seq: int, *, as_side: str = "") -> Explanation:
        """Why a record came out as it did."""
        request = api.ExplainRequest(table_id=self._id, seq=seq, as_side=as_side)
        ask = partial(self._call, self._stub.Explain, request)
        reply = await self._check_alone(ask, lambda reply: reply.explanation.update, seq, as_side)
        return reply.explanation

    async def what_if(self, seq: int, changes: Iterable[Command]) -> api.WhatIfResponse:
        """Play the action of record `seq` again on the same dice, after some rulings."""
        request = api.WhatIfRequest(table_id=self._id, seq=seq, changes=changes)
        return await self._call(self._stub.WhatIf, request)

    async def adopt(
        self, seq: int, changes: Iterable[Command], why: str, *, command_id: str | None = None
    ) -> api.AdoptResponse:
        """GM only. Make a what-if real."""
        request = api.AdoptRequest(
            table_id=self._id, command_id=command_id or new_id(), seq=seq, changes=changes, why=why
        )
        return await self._call(self._stub.Adopt, request)

    async def verify(self, head: bytes = b"") -> api.VerifyResponse:
        """The server's own audit of the chain, the dice and the rulings."""
        return await self._call(self._stub.Verify, api.VerifyRequest(table_id=self._id, head=head))

    async def export(
        self,
        format: api.ExportFormat.ValueType = api.EXPORT_FORMAT_FRAY,
        seq: int | None = None,
        *,
        chapter: int | None = None,
    ) -> bytes:
        """The fight, or one `chapter`, as a file; for a case, the action of record `seq`."""
        request = api.ExportRequest(table_id=self._id, format=format, seq=seq, chapter=chapter)
        return await self._download(self._stub.Export, request)

    async def get_image(self, image: str, seq: int | None = None) -> bytes:
        """A picture or a portrait, by its hash. `seq` is a record whose view names it."""
        image = image.strip().lower()
        request = api.GetImageRequest(table_id=self._id, image=image, seq=seq)
        data = await self._download(self._stub.GetImage, request)
        if sha256(data).hexdigest() != image:
            raise BadImage(f"The server sent another file in place of the image {image}.")
        return data

    async def fork(self, at_seq: int | None = None) -> api.OpenedTable:
        """GM only. Copy the fight up to a record to a new table. It is not retried."""
        request = api.ForkRequest(table_id=self._id, at_seq=at_seq)
        reply = await self._call(self._stub.Fork, request, retried=False)
        return reply.opened

    async def create_invite(self, seat: str, *, replace: bool = False) -> api.Invite:
        """GM only. Make another link for a seat, or its only one. It is not retried."""
        request = api.CreateInviteRequest(table_id=self._id, seat=seat, replace=replace)
        reply = await self._call(self._stub.CreateInvite, request, retried=False)
        return reply.invite

    async def revoke_invites(self, seat: str) -> None:
        """GM only. Stop every link of a seat from working."""
        request = api.RevokeInvitesRequest(table_id=self._id, seat=seat)
        await self._call(self._stub.RevokeInvites, request)

    async def viewing_link(self) -> str:
        """A link that only reads, to hand to anyone. The GM can forbid other seats to ask."""
        request = api.GetViewingLinkRequest(table_id=self._id)
        return (await self._call(self._stub.GetViewingLink, request)).invite.link

    async def _check_alone(
        self,
        ask: Callable[[], Awaitable[T]],
        record: Callable[[T], Update],
        seq: int | None,
        as_side: str,
    ) -> T:
        await self._join()
        hid, checker = self._history.hides, Checker(self._history, seq, as_side)
        reply = await ask()
        if record(reply).HasField("sealed") and not hid:
            # A chapter that hides something may have begun since the table was last described.
            await self.get_table()
            checker = Checker(self._history, seq, as_side)
            reply = await ask()
        checker.check(record(reply))
        return reply

    async def _updates_and_decisions(
        self, offers_on_demand: bool, optional: bool, stay: bool
    ) -> AsyncGenerator[Update | Decision, None]:
        async with aclosing(self.updates(play=True, offers_on_demand=offers_on_demand)) as updates:
            async for update in updates:
                yield update
                if update.seq < self.head.seq:
                    continue
                if update.view.HasField("result") and not stay:
                    return
                if own := own_decisions(self.info, update.view, optional=optional):
                    self._offered = (own[0].id, update.seq)
                    yield own[0]

    @asynccontextmanager
    async def _answering(self, decision_id: str) -> AsyncIterator[None]:
        """Another seat's move can spoil an answer to a decision that `decisions` has just given."""
        offered_id, offered_at = self._offered
        try:
            yield
        except (Illegal, Invalid, Waiting) as error:
            if decision_id == offered_id and (await self.get_table()).head_seq > offered_at:
                raise Stale("stale", error.rule, f"The fight has moved on. {error}") from error
            raise
