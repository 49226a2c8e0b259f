"""A whole small rule set for Fraylog: d20 attacks against armor class, on squares."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, ClassVar, Self

from msgspec import Meta, structs

from fraylog_server.engine.actions import Action
from fraylog_server.engine.drawing import Kit, Map, Preset, Stat, Token
from fraylog_server.engine.fight import Question
from fraylog_server.engine.odds import Forecast
from fraylog_server.engine.offers import Blank, Prompt
from fraylog_server.engine.play import Play
from fraylog_server.engine.reading import FigureId, match_keys, read
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.rolls import Modifier, Roll, present
from fraylog_server.engine.ruleset import NameOf, RuleSet
from fraylog_server.engine.values import Cell, Command, Event, Frozen, Id, RuleId, Value
from fraylog_server.kit import boards, doors, ready_made, setup, sight, squares, walking
from fraylog_server.kit import rulings as common

Number = Annotated[int, Meta(ge=1, le=100)]
SPEED_SQUARES = 6
PRESETS = {"fighter": {"hp": 12, "ac": 16, "bonus": 5}, "goblin": {"hp": 7, "ac": 13, "bonus": 4}}
STRIKE, DECLINE = Command("strike"), Command("decline")


class Figure(boards.BaseFigure):
    turn_fields: ClassVar = ("initiative", "last_turn", "can_move", "can_act", "can_react", "moved")
    hp: int
    ac: int
    bonus: int
    initiative: int | None = None
    last_turn: int = 0
    can_move: bool = True
    can_act: bool = False
    can_react: bool = True
    moved: int = 0
    full_hp: int = 0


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
    exploring: bool = False

    def standing(self) -> list[Figure]:
        return [each for each in self.everyone() if each.hp > 0]

    def enemies_in_reach(self, figure: Figure) -> list[Figure]:
        enemies = [each for each in self.standing() if each.side != figure.side and not each.hidden]
        return [each for each in enemies if squares.in_reach(self.map, each.at, figure.at)]


class TurnBegan(Event[Board], tag="turn-began"):
    figure: Id
    turn: int

    def apply(self, board: Board) -> Board:
        fresh = {"can_move": True, "can_act": True, "can_react": True, "last_turn": self.turn}
        return board.but(actor=self.figure, turn=self.turn).changing(self.figure, moved=0, **fresh)


class Changed(Event[Board], tag="changed"):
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


class Sight(sight.GridSight[Board]):
    is_conscious = staticmethod(lambda figure: figure.hp > 0)
    rests_on_sheet = staticmethod(lambda roll: roll.rule == "attack.roll")

    def disguised(self, board: Board, figure: Figure) -> Figure:
        quarters = 4 if figure.hp >= figure.full_hp else 3 if 2 * figure.hp > figure.full_hp else 1
        return figure.but(hp=figure.hp and quarters, full_hp=4, ac=10, bonus=0, initiative=None)

    def outward_sentence(self, event: Event, name: NameOf) -> str | None:
        is_open = isinstance(event, (TurnBegan, SetOut, Attacked, *ready_made.GRID_EVENTS))
        return D20.narrate(event, name) if is_open else None


def attack_roll(board: Board, who: Id, target: Figure) -> Roll:
    flanked = board.options.flanking and len(board.enemies_in_reach(target)) > 1
    bonus = Modifier("attack.roll", board.figures[who].bonus, on="total")
    dark = Modifier("map.dark", -Sight().is_unlit(board, target.at), on="dice")
    modifiers = present(bonus, Modifier("attack.flanking", int(flanked), on="dice"), dark)
    return Roll(who, "attack.roll", "over", 1, target.ac, modifiers, sides=20, always=20, never=1)


def strike(play: Play[Board], who: Id, target: Figure, rule: RuleId) -> None:
    Sight().give_away(play, who)
    play.emit(Attacked(who, target.id, rule))
    rolled = play.roll(attack_roll(play.board, who, target))
    if rolled.success:
        dice = 2 if rolled.natural == 20 else 1
        damage = play.roll(Roll(who, "attack.damage", "amount", dice, sides=8)).total
        full = {"full_hp": max(target.hp, target.full_hp)} if play.board.secrets else {}
        play.emit(Changed(target.id, {"hp": max(0, target.hp - max(0, damage)), **full}))


class Move(walking.Walk[Board]):
    decisions: ClassVar = ("turn",)
    rule: ClassVar = "move.squares"
    sight: ClassVar = Sight()
    steps_left = staticmethod(lambda figure: SPEED_SQUARES - figure.moved if figure.can_move else 0)

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(Changed(who, {"can_move": False}))
        play.emit(SetOut(who, self.path[-1]))
        for step in self.steps(play, who):
            for enemy in play.board.enemies_in_reach(play.board.figures[who]):
                provoked = enemy.can_react and not squares.in_reach(play.board.map, enemy.at, step)
                if provoked and play.ask(enemy.id, "opportunity", (STRIKE, DECLINE)) == STRIKE:
                    play.emit(Changed(enemy.id, {"can_react": False}))
                    strike(play, enemy.id, play.board.figures[who], "move.opportunity")
                if play.board.figures[who].hp == 0:
                    return
            play.emit(Changed(who, {"at": step}))

    def stop_short(self, play: Play[Board], who: Id, steps: int) -> None:
        play.emit(Changed(who, {"can_move": True, "moved": play.board.figures[who].moved + steps}))


class EndsTheTurn(Action[Board]):
    decisions: ClassVar = ("turn",)

    def spend(self, play: Play[Board], who: Id) -> None:
        play.emit(Changed(who, {"can_act": False}))


class Attack(EndsTheTurn):
    kind: ClassVar = "attack"
    title: ClassVar = "Attack"
    target: FigureId

    def check(self, state: Board, who: Id) -> None:
        if self not in self.candidates(state, who):
            raise Refusal("attack.roll", "The target must be a standing enemy within reach.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        self.spend(play, who)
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


class Pass(EndsTheTurn):
    kind: ClassVar = "pass"
    title: ClassVar = "End the turn"
    resolve = EndsTheTurn.spend
    offers = classmethod(lambda cls, board, who: [cls.open_offer()])


class Open(EndsTheTurn, doors.Open[Board]): ...


class Shut(EndsTheTurn, doors.Shut[Board]): ...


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


class CallCheck(common.CallCheck[Board]):
    blanks: ClassVar = (common.FIGURE, Blank("dc", "Difficulty", "number", (), 1, 100, 0, 10))
    dc: Number

    def roll(self, board: Board) -> Roll:
        return Roll(self.figure, "gm.check", "over", 1, self.dc, sides=20)


class D20(RuleSet[Board]):
    name = "d20"
    package = __package__
    board_type = Board
    events = (TurnBegan, Changed, SetOut, Attacked, *ready_made.events(Figure))
    actions = (Attack, Move, Open, Shut, Pass)
    rulings = (Place, AddFigure, EditFigure, CallCheck, *ready_made.RULINGS)
    sight = Sight()
    exploring = ready_made.exploring(sight)
    approaches = Move.approaches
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
        return Move.toward(board, me.id, enemies) or Pass().command()

    def draw_map(self, board: Board) -> Map:
        return squares.draw_map(board.map, dark=Sight().unlit(board))

    def token(self, board: Board, figure: Id) -> Token:
        f = board.figures[figure]
        stats = (Stat("HP", str(f.hp)), Stat("AC", str(f.ac)), Stat("To hit", f"{f.bonus:+}"))
        health = (f.hp, max(f.hp, f.full_hp)) if board.secrets else None
        return Token(f.id, f.name, f.side, (f.at,), out=f.hp == 0, health=health, stats=stats)

    def kit(self) -> Kit:
        presets = [Preset(n.capitalize(), f"{keys['hp']} HP", keys) for n, keys in PRESETS.items()]
        return Kit(squares.draw_map(squares.SquareMap()), tuple(presets))

    @staticmethod
    def narrate(event: Event, name: NameOf) -> str | None:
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
        return ready_made.narrate(event, name)
