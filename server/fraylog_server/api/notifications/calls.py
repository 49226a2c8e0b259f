"""The host's calls that set, remove and list addresses. None gives an address back."""

from fraylog.v1 import host_service_pb2 as pb
from fraylog_eventlog.store import Address

from ...engine.names import fold_name
from ...engine.refusal import invalid
from ...engine.table import Seating, Table
from ...live.registry import TableRegistry
from .progress import new_address, progress_of
from .sending import NEEDS_THE_EXTRA, can_send, checked_service


class NotificationCalls:
    _registry: TableRegistry

    async def set_notification(
        self, _: None, request: pb.SetNotificationRequest
    ) -> pb.SetNotificationResponse:
        url = request.url.strip()
        service = await checked_service(url)
        table = await self._table_now(request.table_id)
        seat = _seat_named(table.seating, request.seat)
        address = new_address(request.table_id, seat, url, service, table.seq + 1)
        await self._registry.store.set_address(address)
        return pb.SetNotificationResponse(notification=_status(table.seating, address))

    async def remove_notification(
        self, _: None, request: pb.RemoveNotificationRequest
    ) -> pb.RemoveNotificationResponse:
        seating = (await self._table_now(request.table_id)).seating
        seat = request.seat
        seat = seat if seat in seating.removed else _seat_named(seating, seat)
        removed = await self._registry.store.remove_address(request.table_id, seat)
        return pb.RemoveNotificationResponse(removed=removed)

    async def list_notifications(
        self, _: None, request: pb.ListNotificationsRequest
    ) -> pb.ListNotificationsResponse:
        seating = (await self._table_now(request.table_id)).seating
        addresses = await self._registry.store.addresses(request.table_id)
        return pb.ListNotificationsResponse(
            notifications=[_status(seating, each) for each in addresses],
            seats=map(seating.label_of, seating.seats),
            cannot_send="" if can_send() else NEEDS_THE_EXTRA,
        )

    async def _table_now(self, table_id: str) -> Table:
        live = await self._registry.table(table_id)
        if self._registry.store.shared:
            await live.refresh()
        return live.head.table


def _seat_named(seating: Seating, typed: str) -> str:
    """The refusal does not quote what was typed, which may be an address in the wrong place."""
    labels = {seating.label_of(seat): seat for seat in seating.seats}
    known = {seat: seat for seat in seating.seats} | labels
    folded = {fold_name(name): seat for name, seat in known.items()}
    if seat := known.get(typed) or folded.get(fold_name(typed)):
        return seat
    if typed:
        raise invalid("seat", f"this table has no such seat. It has: {', '.join(labels)}.")
    return ""


def _status(seating: Seating, address: Address) -> pb.NotificationStatus:
    progress = progress_of(address)
    state = pb.NOTIFICATION_STATE_WORKING if progress.sent_ms else pb.NOTIFICATION_STATE_UNTRIED
    return pb.NotificationStatus(
        seat=seating.label_of(address.seat),
        service=progress.service,
        state=pb.NOTIFICATION_STATE_FAILING if progress.failures else state,
        last_sent_ms=progress.sent_ms,
        failing_since_ms=progress.failing_since_ms,
        cause=progress.cause,
    )
