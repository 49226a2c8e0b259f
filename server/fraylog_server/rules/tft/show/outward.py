"""What an onlooker makes of a figure whose sheet is withheld: its token, and what it does."""

from ....engine.drawing import Token
from ....engine.ruleset import NameOf
from ....engine.values import Event
from ....kit.events import FigureRemoved
from ....kit.map_events import DoorSet
from ....kit.sight_events import SIGHT_EVENTS
from ....kit.tool_events import DamageCalled, SideChanged
from ..board import Board
from ..events import combat, grappling, items, magic, movement, rulings, turn
from ..sight import TftSight
from .magic import spell_tags
from .narration import narrate
from .sentences.magic import veiled_sentence

_TOLD_AS_THEY_ARE = frozenset(
    {
        *(combat.Attacked, combat.Guarded, combat.Reloaded, combat.LineCrossed, combat.Strayed),
        *(combat.Finished, combat.KnockedDown),
        *(grappling.Wrestled, grappling.Tackled, grappling.Unbalanced),
        *(grappling.HoldTaken, grappling.HoldChanged, grappling.HoldEnded),
        *(items.Dropped, items.Broke, items.Stowed, items.Readied, items.PickedUp, items.Wrested),
        *(movement.MoveSpent, movement.Displaced, movement.Strained, movement.FlightChanged),
        *(movement.Fell, movement.BeganRising, movement.PostureTaken),
        *(movement.Tried, movement.FellShort, movement.KeptFooting),
        *(rulings.FigureAdded, rulings.CheckCalled, rulings.CheckJudged),
        *(turn.Passed, turn.ActionLost, turn.RetreatSettled),
        *(combat.AimedAtHex, magic.CastBegan, magic.Appeared, magic.Vanished, magic.Unaffected),
        *(magic.SpellBegan, magic.SpellChanged, magic.SpellEnded, magic.Attempted),
        *(magic.Reversed, magic.Scorched, magic.Struck, magic.Conjured, magic.Exploded),
        *(magic.DamageRaised, magic.Prolonged),
        *(FigureRemoved, SideChanged, DoorSet, *SIGHT_EVENTS),
    }
)
"""Their sentences hold nothing from a sheet. An event that is not listed here is not told."""
_STATUS = {"active": "can act again", "helpless": "is helpless"}


class OutwardSight(TftSight):
    outward_stats = ("Ready", "Armor", "Size", "Light", "Magic")
    outward_tags = ("helpless", "defending", "dodging", "knocked down", "getting up", "picking up")
    outward_facts = (
        *("facing", "ready", "armor", "size", "magic"),
        *("holding", "held_by", "held_parts", "holds_developed"),
    )

    def outward_token(self, board: Board, token: Token) -> Token:
        """The board holds only the spells that its audience knows of."""
        plain = super().outward_token(board, token)
        return plain.but(tags=plain.tags + spell_tags(board, board.figures[token.id]))

    def outward_sentence(self, event: Event, name: NameOf) -> str | None:
        match event:
            case movement.Moved():
                # Whether a move leaves an action would tell the figure's MA.
                return narrate(event.but(pace="walk") if event.pace == "run" else event, name)
            case combat.Hurt():
                return f"{name(event.figure)} {'is wounded' if event.hits else 'takes no hits'}."
            case combat.Fatigued() if event.by != event.figure:
                return f"{name(event.figure)} weakens."
            case combat.Healed():
                return f"{name(event.figure)} recovers."
            case combat.StatusChanged():
                return f"{name(event.figure)} {_STATUS.get(event.status, 'is out of the fight')}."
            case magic.CastBegan(veiled=True):
                return veiled_sentence(event, name)
            case DamageCalled():
                return f"{name(event.figure)} is dealt harm{':' if 'd' in event.formula else '.'}"
        return narrate(event, name) if type(event) in _TOLD_AS_THEY_ARE else None
