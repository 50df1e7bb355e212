import json
import os
import random
import subprocess
import sys

import pytest
from random_boards import true_distances
from random_puzzles import for_seeds, random_puzzle

from fewest import Game


@pytest.fixture
def terminal(tmp_path):
    """Starts a game on a pseudo-terminal. It gives the process, and a way to type a line and read up to the prompt."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "fewest", "play", "frogs", "--frogs", "2", "--toads", "1"]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)

    def type_in(keys, until="\n> "):
        os.write(ours, keys.encode())
        seen = ""
        while until not in seen.replace("\x1b[?2004h", ""):
            seen += os.read(ours, 4096).decode()
        return seen

    yield process, type_in
    process.kill()
    process.wait()
    os.close(ours)


def test_a_game_is_played_on_a_terminal(terminal):
    process, type_in = terminal
    assert "1) frog at 2 slides" in type_in("")
    assert "\x1b[31mRefused: cell 2 is not empty." in type_in("Frog at 1 slides\n")
    assert "out of reach" not in type_in("1\n")
    assert "out of reach" in type_in("frog at 1 slides\n")
    assert "Took back frog at 1 slides" in type_in("undo\n")
    assert "Did you mean" in type_in("toad at 4 jump\n")
    for left in 4, 3, 2, 1:
        hint = type_in("hint\n")
        assert f"the goal is {left} move" in hint
        end = type_in(hint.partition("Try ")[2].partition(":")[0] + "\n", "\n> " if left > 1 else "optimum")
    assert ("Solved in 5 moves" in end, process.wait()) == (True, 0)


def test_the_end_of_input_leaves_the_game_unfinished(terminal):
    process, type_in = terminal
    type_in("")
    type_in("\x04", until="")
    assert process.wait() == 3


def test_each_turn_is_a_line_of_json(fewest):
    done = fewest("play", "river", "--json", stdin="hint\r\n99\r\nundo\r\ntransport goat\r\n")
    turns = [json.loads(line) for line in done.stdout.splitlines()]
    assert [turn["event"] for turn in turns] == ["start", "hint", "refused", "refused", "made"]
    assert (turns[1]["hint"], turns[-1]["state"]["goat"]) == ("transport goat", "right")


def test_a_moves_name_comes_before_a_number_or_a_request(fewest, model):
    model("""
        puzzle = Puzzle("Odd names")
        x = puzzle.var("x", range(9), start=0)
        for name, value in ("2", 2), ("1", 1), ("undo", 3), ("/quit", 4):
            with puzzle.move(name) as move:
                move.next[x] = value
        puzzle.goal(x == 8)
    """)
    last = fewest("play", "model.py", "--json", stdin="1\nundo\n2\n/undo\n").stdout.splitlines()[-1]
    assert json.loads(last)["plan"] == ["1", "undo"]


@for_seeds(40)
def test_hints_and_dead_ends_agree_with_the_true_distances(seed):
    case, chance = random_puzzle(seed), random.Random(seed)
    game, distances = Game(case.puzzle, "search", 60), true_distances(case.puzzle)
    for _ in range(3):
        if game.moves:
            game.make(chance.choice(game.moves))
    left, spent = distances[tuple(game.state.values())], game.cost
    assert game.in_reach() in (left is not None, None)
    while move := game.hint()[0]:
        game.make(move)
    assert (game.cost - spent if game.solved else None) == left
