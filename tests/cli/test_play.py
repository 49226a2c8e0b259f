"""`fraylog play` in a process of its own, as a person or a script uses it."""

import os
import pty
import re
import signal
import subprocess
from contextlib import contextmanager
from select import select

import pytest

from fraylog_client import Table, command
from tests.support.scenes import BREAKING_OFF
from tests.support.servers import FRAYLOG


def piped(link, typed):
    done = subprocess.run([FRAYLOG, "play", link], input=typed, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


class Person:
    def __init__(self, terminal, process):
        self._terminal, self._unread, self.process = terminal, "", process

    def sees(self, pattern):
        """Read on until the screen matches."""
        while not (found := re.search(pattern, self._unread)):
            assert select([self._terminal], [], [], 20)[0], f"no {pattern} in:\n{self._unread}"
            shown = os.read(self._terminal, 65536).decode(errors="replace")
            self._unread = re.sub(r"\x1b\[[\d;]*m", "", self._unread + shown)
        self._unread = self._unread[found.end() :]
        return found

    def types(self, line):
        self.sees("> ")
        os.write(self._terminal, f"{line}\n".encode())

    def picks(self, label):
        self.types(self.sees(rf"(\d+)\. {label}(?![^\n]*suggested)[^\n]*\n")[1])


@contextmanager
def person(link):
    ours, theirs = pty.openpty()
    env = {**os.environ, "COLUMNS": "120"}
    process = subprocess.Popen(
        [FRAYLOG, "play", link], stdin=theirs, stdout=theirs, stderr=subprocess.PIPE, env=env
    )
    os.close(theirs)
    try:
        yield Person(ours, process)
    finally:
        process.kill()
        _, errors = process.communicate()
        os.close(ours)
    assert errors == b""


@pytest.mark.parametrize(
    ("sample", "seat", "bots", "line"),
    [
        ("duel", "red", ("blue", "gm"), "1\n"),
        ("ambush", "red", ("blue", "gm"), "\r\n"),
        ("duel", "gm", (), "1\n"),
    ],
)
def test_a_script_plays_a_fight_to_its_end(server, sample, seat, bots, line):
    shown = piped(server.open_table(sample, seed=2, bots=bots)[seat], line * 2000)
    assert re.search(r"\[\d+\] .*\n? .* rolls \d+", shown)
    assert re.search(r"Result: the (red|blue) side wins\.\n$", shown)


def test_the_end_of_the_input_ends_it_even_while_others_decide(links):
    assert "Waiting for Ada (red)" in piped(links["blue"], "")


def test_nonsense_is_asked_again_and_commits_nothing(links):
    shown = piped(links["red"], "0\n999\n[/x]\n²\ne 999\nm\ne 0\n")
    assert shown.count("Type a number from 1 to") == 4
    assert "Record 0: open" in shown
    with Table(links["red"]) as table:
        assert table.get_state().update.kind == "stay"


def test_a_person_picks_a_place_on_the_map_and_is_warned_first(server):
    links = server.open_table(BREAKING_OFF, seed=1)
    with person(links["red"]) as ada, Table(links["blue"]) as blue:
        ada.picks("Move")
        ada.types("b")
        ada.picks("Move")
        ada.sees("comes with a warning")
        ada.types("3,5")
        ada.picks("No")
        ada.sees("Warning: .*Bram")
        ada.types("")
        ada.sees(r"Waiting for Bram \(blue\)")
        blue.submit(command("decline", next(blue.decisions()).id))
        ada.sees(r"\[2\] Bram")
        ada.sees(r"Ada \(red\) +at 3,5")
        ada.types("q")
        assert ada.process.wait() == 0


def test_the_menu_keeps_up_with_the_gm_and_the_clock_and_ctrl_c_is_quiet(links):
    with person(links["red"]) as ada, Table(links["gm"]) as gm:
        ada.sees(r"Tackle Bram.*27%")
        start = gm.head.seq
        gm.submit(command("note", on=0, text="\x1b[2J[bold]Hurry"))
        ada.sees(re.escape(r"\x1b[2J[bold]Hurry"))
        gm.submit(command("pass", gm.get_state().update.view.decisions[0].id))
        ada.sees(r"Waiting for Bram")
        gm.submit(command("rewind", to=start, why="Too hasty"))
        ada.sees("Too hasty")
        ada.sees("suggested")
        gm.submit(command("time-limit", seconds=1))
        ada.sees("Time ran out")
        ada.process.send_signal(signal.SIGINT)
        assert ada.process.wait() == 130


def test_the_gm_seats_rules_answers_for_a_player_and_enters_dice(links):
    with person(links["gm"]) as gm:
        gm.types("t")
        gm.picks("Change a seat")
        for answer in ("red", "No", "Yes"):
            gm.picks(answer)
        gm.sees("rolling real dice")
        gm.types("t")
        gm.picks("Modify a coming roll")
        gm.picks("Ada")
        gm.types("99")
        gm.types("-2")
        gm.types("Mud underfoot")
        gm.sees('The GM rules: "Mud underfoot"')
        gm.picks("Answer for Ada")
        gm.picks("Tackle Bram")
        gm.sees("needs 10 or less: 12, -2 by the GM's ruling")
        gm.picks("Do it")
        gm.picks("Answer for Ada")
        gm.picks("Enter my dice")
        gm.types("3 3 7")
        gm.types("3 3 4")
        gm.sees(r"rolls 10.*entered")


def test_an_enemy_is_picked_first_and_the_attack_follows_the_move(server):
    apart = BREAKING_OFF.replace("at = [6, 5]", "at = [9, 5]")
    assert apart != BREAKING_OFF
    with person(server.open_table(apart)["red"]) as ada:
        ada.types("a")
        ada.picks("Move 15 feet, then: Trip Bram")
        ada.sees(r"1\. Trip Bram.*suggested")


def test_a_person_stays_when_the_fight_is_over(links):
    with person(links["gm"]) as gm, Table(links["gm"]) as table:
        gm.sees("Waiting for Ada")
        table.submit(command("end", why="Time for bed"))
        gm.sees("Result: a draw")
        gm.types("n")
        gm.types("gone.toml")
        gm.sees("gone.toml: cannot be read")
        for line in ("n", "duel", "-", ""):
            gm.types(line)
        gm.sees('Chapter 2 begins: "A duel"')
        gm.sees("Nobody came along")
