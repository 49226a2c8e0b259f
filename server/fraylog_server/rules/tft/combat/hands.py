"""What is in each hand, and which hands can be used."""

from collections.abc import Collection

from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.values import Cell, Id, RuleId
from ..board import ARMS, Board, Figure, Part
from ..catalog import NOTHING
from ..events.items import Dropped
from ..grappling.holds import holds_by, holds_on


def held_arms(board: Board, figure: Figure) -> Collection[int]:
    """The arms that others hold: 0 is the right and 1 the left."""
    if not holds_on(board, figure):
        return ()
    return [arm for arm, part in enumerate(ARMS) if part in board.parts_held[figure.id]]


def is_every_arm_held(board: Board, figure: Figure) -> bool:
    return bool(board.holds) and 0 < figure.body.arms <= len(held_arms(board, figure))


def hands_taken(board: Board, figure: Figure) -> list[int]:
    """By each entry of `ready`. A weapon that can be used in one hand is, when room is short."""
    catalog = board.catalog
    hands = list(map(catalog.hands_for, figure.ready))
    return (
        hands
        if sum(hands) <= figure.body.arms
        else list(map(catalog.fewest_hands_for, figure.ready))
    )


def _arms_of_each(board: Board, figure: Figure) -> list[range]:
    """The arms that each entry of `ready` takes."""
    spans, arm = [], 0
    for hands in hands_taken(board, figure):
        spans.append(range(arm, arm := arm + hands))
    return spans


def by_arm(board: Board, figure: Figure) -> list[str]:
    """The item in each arm, or "" for none."""
    taken = zip(figure.ready, hands_taken(board, figure), strict=True)
    items = [item for item, hands in taken for _ in range(hands)]
    return items + [""] * (figure.body.arms - len(items))


def index_in_arm(board: Board, figure: Figure, arm: Part) -> int | None:
    """Which entry of `ready` that arm holds."""
    spans = enumerate(_arms_of_each(board, figure))
    return next((n for n, span in spans if ARMS.index(arm) in span and figure.ready[n]), None)


def unhindered(board: Board, figure: Figure) -> list[int]:
    """The entries of `ready` that are in no held arm."""
    entries = [index for index, item in enumerate(figure.ready) if item]
    if not board.holds or not (held := held_arms(board, figure)):
        return entries
    spans = _arms_of_each(board, figure)
    return [index for index in entries if not any(arm in held for arm in spans[index])]


def usable_items(board: Board, figure: Figure) -> list[str]:
    if not board.holds:
        return figure.in_hand
    return [figure.ready[index] for index in unhindered(board, figure)]


def index_of(board: Board, figure: Figure, item: str) -> int:
    """Where a ready item is; of two alike, the one that can be used."""
    if not board.holds:
        return figure.ready.index(item)
    usable = (index for index in unhindered(board, figure) if figure.ready[index] == item)
    return next(usable, figure.ready.index(item))


def spare_grips(board: Board, figure: Figure) -> int:
    """Hands, jaws or tentacles with no item and no hold to keep. Held arms are counted."""
    spare = figure.body.grips
    for item, hands in zip(figure.ready, hands_taken(board, figure), strict=True):
        if item:
            spare -= hands
    return spare - len(holds_by(board, figure)) if board.holds else spare


def free_grips(board: Board, figure: Figure) -> int:
    spare = spare_grips(board, figure)
    if not holds_on(board, figure):
        return spare
    items = by_arm(board, figure)
    return spare - sum(not items[arm] for arm in held_arms(board, figure))


def without(board: Board, figure: Figure, index: int) -> tuple[str, ...]:
    """Its ready items less one, with the others staying in the arms that have them."""
    ready = figure.ready
    gaps = ("",) * hands_taken(board, figure)[index]
    ready = ready[:index] + gaps + ready[index + 1 :]
    while ready and not ready[-1]:
        ready = ready[:-1]
    # A weapon that was in one hand for want of room is taken in both.
    is_short = sum(map(board.catalog.hands_for, ready)) > figure.body.arms
    return tuple(filter(None, ready)) if is_short else ready


def with_item(board: Board, figure: Figure, item: str) -> tuple[str, ...] | None:
    """Its ready items with one more, in the first empty arms that nobody holds, if any."""
    hands, held = board.catalog.hands_for(item), held_arms(board, figure)
    padding = figure.body.arms - sum(map(board.catalog.hands_for, figure.ready))
    padded = figure.but(ready=figure.ready + ("",) * padding)
    for index, span in enumerate(_arms_of_each(board, padded)):
        empty = padded.ready[index : index + hands] == ("",) * hands
        if empty and not any(span.start + n in held for n in range(hands)):
            return (*padded.ready[:index], item, *figure.ready[index + hands :])
    ready = figure.ready or ("",)
    index = ready.index("") if "" in ready else len(ready)
    crowded = figure.but(ready=(*ready[:index], item, *ready[index + 1 :]))
    spans = _arms_of_each(board, crowded)
    fits = spans[-1].stop <= figure.body.arms and not any(arm in held for arm in spans[index])
    return crowded.ready if fits and board.edition > 1 else None


def drop(play: Play[Board], who: Id, item: str, rule: RuleId, at: Cell | None = None) -> None:
    figure = play.board.figures[who]
    left = without(play.board, figure, index_of(play.board, figure, item))
    play.emit(Dropped(who, rule, item, left, at or figure.at))


def drop_choices(figure: Figure) -> list[str]:
    return [NOTHING, *dict.fromkeys(figure.in_hand)]


def freeing_drops(board: Board, figure: Figure) -> list[str]:
    """The choices that leave it with a free grip."""
    return [each for each in drop_choices(figure) if _free_grips_without(board, figure, each) > 0]


def _free_grips_without(board: Board, figure: Figure, item: str) -> int:
    return free_grips(board, after_dropping(board, figure, item))


def after_dropping(board: Board, figure: Figure, item: str) -> Figure:
    if item == NOTHING:
        return figure
    return figure.but(ready=without(board, figure, index_of(board, figure, item)))


def check_free_grip(board: Board, figure: Figure, dropping: str, rule: RuleId) -> None:
    if dropping != NOTHING and dropping not in figure.ready:
        raise Refusal(rule, f"{figure.name} has no {dropping} in hand to drop.")
    if _free_grips_without(board, figure, dropping) < 1:
        hint = ", and must drop something to get one" if usable_items(board, figure) else ""
        limb = "hand" if figure.body.grips_with == "hands" else "grip"
        raise Refusal(rule, f"{figure.name} has no free {limb}{hint}.")
