"""A whole small rule set for Fraylog: d20 attacks against armor class, on squares."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, structs

from fraylog_server.engine.actions import Action
from fraylog_server.engine.drawing import Kit, Map, Preset, Stat, Token
from fraylog_server.engine.fight import Question
from fraylog_server.engine.odds import Forecast
from fraylog_server.engine.offers import Blank, Offer, Option, Prompt
from fraylog_server.engine.play import Play
from fraylog_server.engine.reading import FigureId, Path, match_keys, read
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.rolls import Modifier, Roll, present
from fraylog_server.engine.ruleset import NameOf, RuleSet
from fraylog_server.engine.values import Cell, Command, Event, Frozen, Id, RuleId, Value
from fraylog_server.kit import boards, setup, squares
from fraylog_server.kit import rulings as common
from fraylog_server.kit.events import narrate_ruling, ruling_events

Number = Annotated[int, Meta(ge=1, le=100)]
SPEED_SQUARES = 6
PRESETS = {"fighter": {"hp": 12, "ac": 16, "bonus": 5}, "goblin": {"hp": 7, "ac": 13, "bonus": 4}}
STRIKE, DECLINE = Command("strike"), Command("decline")


class Figure(boards.BaseFigure):
    hp: int
    ac: int
    bonus: int
    initiative: int | None = None
    last_turn: int = 0
    can_move: bool = False
    can_act: bool = False
    can_react: bool = True


class FigureKeys(setup.BaseFigureKeys):
    hp: Number = 10
    ac: Number = 12
    bonus: Annotated[int, Meta(ge=-20, le=20)] = 0


class Options(Frozen):
    flanking: bool = True


class Board(boards.BaseBoard[Figure]):
    map: squares.SquareMap
    options: Options
    turn: int = 1
    actor: Id = ""

    def standing(self) -> list[Figure]:
        return [each for each in self.everyone() if each.hp > 0]

    def enemies_in_reach(self, figure: Figure) -> list[Figure]:
        enemies = [each for each in self.standing() if each.side != figure.side]
        return [each for each in enemies if squares.in_reach(self.map, each.at, figure.at)]


class TurnBegan(Event[Board], tag="turn-began"):
    figure: Id
    turn: int

    def apply(self, board: Board) -> Board:
        fresh = {"can_move": True, "can_act": True, "can_react": True, "last_turn": self.turn}
        return board.but(actor=self.figure, turn=self.turn).changing(self.figure, **fresh)


class Changed(Event[Board], tag="changed"):
    """New values for some of a figure's fields."""

    figure: Id
    fields: dict[str, Value]

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, **self.fields)


class SetOut(Event[Board], tag="set-out"):
    figure: Id
    to: Cell
    rule: RuleId = "move.squares"


class Attacked(Event[Board], tag="attacked"):
    figure: Id
    target: Id
    rule: RuleId


def attack_roll(board: Board, who: Id, target: Figure) -> Roll:
    flanked = board.options.flanking and len(board.enemies_in_reach(target)) > 1
    bonus = Modifier("attack.roll", board.figures[who].bonus, on="total")
    modifiers = present(bonus, Modifier("attack.flanking", int(flanked), on="dice"))
    return Roll(who, "attack.roll", "over", 1, target.ac, modifiers, sides=20, always=20, never=1)


def strike(play: Play[Board], who: Id, target: Figure, rule: RuleId) -> None:
    play.emit(Attacked(who, target.id, rule))
    rolled = play.roll(attack_roll(play.board, who, target))
    if rolled.success:
        dice = 2 if rolled.natural == 20 else 1
        damage = play.roll(Roll(who, "attack.damage", "amount", dice, sides=8)).total
        play.emit(Changed(target.id, {"hp": max(0, target.hp - max(0, damage))}))


def routes(board: Board, mover: Figure) -> dict[Cell, tuple[Cell, ...]]:
    taken = {each.at for each in board.everyone()}
    return squares.paths(board.map, mover.at, SPEED_SQUARES if mover.can_move else 0, taken)


class Move(Action[Board]):
    kind: ClassVar = "move"
    title: ClassVar = "Move"
    decisions: ClassVar = ("turn",)
    blanks: ClassVar = (Blank("path", "To", "path"),)
    path: Path

    def check(self, state: Board, who: Id) -> None:
        free = routes(state, state.figures[who])
        steps = pairwise((state.figures[who].at, *self.path))
        legal = all(b in free and squares.can_step(state.map, a, b) for a, b in steps)
        if not legal or not 1 <= len(self.path) <= SPEED_SQUARES:
            raise Refusal("move.squares", "A turn has one move, of up to six free squares.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(Changed(who, {"can_move": False}))
        play.emit(SetOut(who, self.path[-1]))
        for step in self.path:
            for enemy in play.board.enemies_in_reach(play.board.figures[who]):
                provoked = enemy.can_react and not squares.in_reach(play.board.map, enemy.at, step)
                if provoked and play.ask(enemy.id, "opportunity", (STRIKE, DECLINE)) == STRIKE:
                    play.emit(Changed(enemy.id, {"can_react": False}))
                    strike(play, enemy.id, play.board.figures[who], "move.opportunity")
                if play.board.figures[who].hp == 0:
                    return
            play.emit(Changed(who, {"at": step}))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        found = routes(state, state.figures[who])
        return blank.among(Option(squares.cell_name(to), path, to) for to, path in found.items())

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterable[Offer]:
        return [cls.open_offer()] if routes(board, board.figures[who]) else []


class Attack(Action[Board]):
    kind: ClassVar = "attack"
    title: ClassVar = "Attack"
    decisions: ClassVar = ("turn",)
    target: FigureId

    def check(self, state: Board, who: Id) -> None:
        if self not in self.candidates(state, who):
            raise Refusal("attack.roll", "The target must be a standing enemy within reach.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(Changed(who, {"can_act": False}))
        strike(play, who, play.board.figures[self.target], "attack.roll")

    def forecast(self, board: Board, who: Id) -> Forecast:
        roll = attack_roll(board, who, board.figures[self.target])
        damage = Roll(who, "attack.damage", "amount", 1, sides=8)
        return Forecast((roll,), goal="to hit", damage=(damage,))

    def label(self, board: Board, who: Id) -> str:
        return f"Attack {board.figures[self.target].name}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> Iterable[Self]:
        return [cls(enemy.id) for enemy in board.enemies_in_reach(board.figures[who])]


class Pass(Action[Board]):
    kind: ClassVar = "pass"
    title: ClassVar = "End the turn"
    decisions: ClassVar = ("turn",)

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(Changed(who, {"can_act": False}))

    @classmethod
    def candidates(cls, board: Board, who: Id) -> Iterable[Self]:
        return [cls()]


def read_figure(board: Board, table: object, place: str) -> Figure:
    keys = read(FigureKeys, table, place=place)
    return Figure(**structs.asdict(keys) | keys.identity(board))


class Place(common.Place[Board]):
    figure_fault = staticmethod(squares.placement_fault)


class AddFigure(common.AddFigure[Board]):
    figure_fault = staticmethod(squares.placement_fault)
    read_figure = staticmethod(read_figure)
    presets = staticmethod(lambda board: PRESETS)


class EditFigure(common.EditFigure[Board]):
    figure_fault = staticmethod(squares.placement_fault)
    blanks: ClassVar = (common.FIGURE, Blank("hp", "Hit points", "number", (), 0, 100))
    hp: Annotated[int, Meta(ge=0, le=100)]


class RemoveFigure(common.RemoveFigure[Board]):
    """Nothing but `actor` names a figure, and `prompts` allows for that."""


class SetOption(common.SetOption[Board]):
    """A changed option has nothing to undo."""


class CallCheck(common.CallCheck[Board]):
    blanks: ClassVar = (common.FIGURE, Blank("dc", "Difficulty", "number", (), 1, 100, 0, 10))
    dc: Number

    def roll(self, board: Board) -> Roll:
        return Roll(self.figure, "gm.check", "over", 1, self.dc, sides=20)


class D20(RuleSet[Board]):
    name = "d20"
    package = __package__
    board_type = Board
    events = (TurnBegan, Changed, SetOut, Attacked, *ruling_events(Figure))
    actions = (Attack, Move, Pass)
    rulings = (Place, AddFigure, EditFigure, RemoveFigure, CallCheck, SetOption)
    order_topics = {"strike": "Make an opportunity attack"}
    turn_rule = "turn.order"

    def set_up(self, scenario: Mapping[str, object]) -> Board:
        keys = match_keys(scenario, ("options", "map", "figure"))
        options = read(Options, keys.get("options", {}), place="options")
        board = Board({}, (), squares.read_map(squares.SquareMap, keys.get("map", {})), options)
        return setup.with_figures(board, keys, read_figure, squares.placement_fault)

    def names(self, board: Board, kind: str) -> Collection[str]:
        return PRESETS if kind == "preset" else Options.__struct_fields__

    def settle(self, play: Play[Board]) -> None:
        """Newcomers roll initiative. Then the fight ends, or the next turn begins if it is due."""
        for figure in [each for each in play.board.standing() if each.initiative is None]:
            rolled = play.roll(Roll(figure.id, "turn.order", "amount", 1, sides=20))
            play.emit(Changed(figure.id, {"initiative": rolled.total}))
        order = sorted(play.board.standing(), key=lambda each: -(each.initiative or 0))
        if len({each.side for each in order}) < 2:
            play.end(order[0].side if order else None, "turn.victory")
        elif not self.prompts(play.board):
            waiting = [each for each in order if each.last_turn < play.board.turn]
            play.emit(TurnBegan((waiting or order)[0].id, play.board.turn + (not waiting)))

    def prompts(self, board: Board) -> Sequence[Prompt]:
        acting = [each for each in board.standing() if each.id == board.actor and each.can_act]
        return [Prompt(each.id, "turn", Pass().command()) for each in acting]

    def advise(self, board: Board, decision: Prompt | Question) -> Command:
        if isinstance(decision, Question):
            return STRIKE
        me = board.figures[decision.owner]
        if targets := board.enemies_in_reach(me):
            return Attack(min(targets, key=lambda each: each.hp).id).command()
        enemies = [each.at for each in board.standing() if each.side != me.side]
        ways = routes(board, me).values()
        gaps = {path: min(squares.distance(path[-1], at) for at in enemies) for path in ways}
        return Move(min(gaps, key=gaps.__getitem__)).command() if gaps else Pass().command()

    def draw_map(self, board: Board) -> Map:
        return squares.draw_map(board.map)

    def token(self, board: Board, figure: Id) -> Token:
        f = board.figures[figure]
        stats = (Stat("HP", str(f.hp)), Stat("AC", str(f.ac)), Stat("To hit", f"{f.bonus:+}"))
        return Token(f.id, f.name, f.side, (f.at,), out=f.hp == 0, stats=stats)

    def kit(self) -> Kit:
        presets = [Preset(n.capitalize(), f"{keys['hp']} HP", keys) for n, keys in PRESETS.items()]
        return Kit(squares.draw_map(squares.SquareMap()), tuple(presets))

    def narrate(self, event: Event, name: NameOf) -> str | None:
        match event:
            case TurnBegan():
                return f"Round {event.turn}: it is {name(event.figure)}'s turn."
            case SetOut():
                return f"{name(event.figure)} heads for {list(event.to)}."
            case Attacked():
                verb = "attacks" if event.rule == "attack.roll" else "takes a parting swing at"
                return f"{name(event.figure)} {verb} {name(event.target)}:"
            case Changed(fields={"hp": hp}):
                return f"{name(event.figure)} " + (f"has {hp} HP left." if hp else "goes down.")
        return narrate_ruling(event, name)
