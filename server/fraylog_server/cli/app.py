"""The list of commands."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from . import books, chapters, commanding, figures, maps, opening, playing, reviewing, upkeep
from .demo import demo
from .notify import notify
from .plan import plan
from .serve import serve
from .simulate import simulate
from .whatif import whatif

_COMMANDS: dict[str, tuple[Callable[..., Any], ...]] = {
    "Playing": (
        demo,
        serve,
        opening.new,
        playing.play,
        playing.watch,
        playing.bot,
        commanding.do,
        plan,
    ),
    "A run of fights": (chapters.next_, chapters.chapters, chapters.reveal, chapters.party),
    "Settling a dispute": (
        reviewing.replay,
        reviewing.explain,
        whatif,
        commanding.note,
        commanding.share,
        commanding.rewind,
        reviewing.verify,
        reviewing.export,
        opening.import_,
        opening.fork,
    ),
    "The rules": (books.rules, books.rule, books.samples, simulate),
    "Preparing a fight": (figures.figure, figures.names, maps.map_),
    "Hosting": (
        commanding.invite,
        upkeep.tables,
        notify,
        upkeep.recover,
        upkeep.delete,
        upkeep.backup,
        upkeep.restore,
    ),
}


def _blocking(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        import asyncio

        from ..api.loop import new_loop

        with asyncio.Runner(loop_factory=new_loop) as runner:
            runner.run(command(**arguments))

    return run if inspect.iscoroutinefunction(command) else command


app = typer.Typer(
    help="Referee tabletop fights, record them, and settle any dispute about them.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(_command.__name__.rstrip("_"), rich_help_panel=_panel)(_blocking(_command))
