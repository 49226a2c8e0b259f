"""Following a fight without taking part."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from fraylog.v1.record_pb2 import TableInfo, Update
from fraylog.v1.view_pb2 import ROLE_GM, Chapter

from ..errors import Unreachable
from ..table import AsyncTable
from .board import show_board
from .recap import Recap, first_unread, is_one_person
from .screen import Screen
from .story import SEALED, Storyteller, awaits_a_person, is_won, show_record, standing


def show_title(screen: Screen, table: TableInfo, chapter: Chapter | None = None) -> None:
    """`chapter` is a view's, which is empty in the first."""
    chapter = chapter or Chapter()
    screen.say((table.title, "bold"), f" ({table.rules}). Your seat: {table.seat}.")
    if chapter.number:
        screen.say((f"Chapter {chapter.number}: {chapter.title}", "bold"))
    if about := chapter.about if chapter.number else table.about:
        screen.hang("", (about, "italic"))
    if table.hide and table.role != ROLE_GM:
        screen.hang("", (SEALED, "yellow"))


def show_how_to_check(screen: Screen, table: AsyncTable) -> None:
    """A reveal often comes after the end, when this client and all that it was shown are gone."""
    if table.unchecked_records:
        screen.say(("Some records are still sealed. After the GM's reveal, run:", "yellow"))
        screen.say(f"fraylog verify LINK --head {table.head.hash.hex()}")


async def current_chapter(table: AsyncTable) -> Chapter:
    return (await table.get_state()).update.view.chapter


async def to_the_end(
    table: AsyncTable,
    from_seq: int,
    as_side: str = "",
    *,
    stay: bool = False,
    remember: bool = False,
) -> AsyncGenerator[Update, None]:
    """Each record until the fight is over, passing any ending that has been rewound."""
    start = min(from_seq, table.head.seq)
    updates = table.updates(start, offers_on_demand=True, as_side=as_side, remember=remember)
    async with aclosing(updates):
        async for update in updates:
            if update.seq >= from_seq:
                yield update
            if update.seq >= table.head.seq and update.view.HasField("result") and not stay:
                return


async def narrate(table: AsyncTable, screen: Screen | None) -> Update:
    """Tell one fight, between the board at its start and at its end, and give its last record."""
    if screen:
        screen.say((table.info.title, "bold"), f" ({table.info.rules})")
    async with aclosing(to_the_end(table, 0)) as updates:
        async for update in updates:
            is_over = update.view.HasField("result") or is_won(update)
            if screen:
                show_record(screen, update)
            if screen and (update.seq == 0 or is_over):
                screen.say()
                show_board(screen, table.info.map, update.view)
                screen.say()
            if is_over:
                return update
    raise Unreachable("The table was closed before the fight was over.")


async def watch(
    table: AsyncTable,
    screen: Screen,
    from_seq: int | None = None,
    as_side: str = "",
    *,
    stay: bool = False,
    only_new: bool = False,
) -> None:
    """Tell the story, by default this chapter's, and draw the board at each turn and the end."""
    chapter = await current_chapter(table)
    show_title(screen, table.info, chapter)
    start = chapter.first_seq if from_seq is None else from_seq
    unread = None if as_side else first_unread(table.info)
    recap = Recap.of(table.info, chapter) if only_new else Recap(start, unread)
    drawn, last_status = None, None
    tell = partial(show_record, screen) if as_side else Storyteller(screen).tell
    remember = is_one_person(table.info) and not as_side
    async for update in to_the_end(table, recap.first_seq, as_side, stay=stay, remember=remember):
        recap.announce(screen, update.seq)
        tell(update)
        view, over = update.view, update.view.HasField("result")
        if update.seq < table.head.seq:
            continue
        # With no turns to go by, the board is drawn whenever it looks different.
        looks = (view.tokens, view.map) if view.exploring or over else None
        if drawn != (drawing := (view.chapter, view.turn, over, looks)):
            drawn = drawing
            screen.say()
            show_board(screen, table.info.map, view, "")
        status = standing(view)
        on_a_bot = view.decisions and not any(awaits_a_person(view, d) for d in view.decisions)
        if status != last_status and (over or view.exploring or not on_a_bot):
            screen.say(status)
        last_status = status
    show_how_to_check(screen, table)
