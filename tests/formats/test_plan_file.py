import json

import pytest

from fewest import InputError, Puzzle, load
from fewest.formats.plan_file import read_plan


@pytest.fixture
def read(tmp_path):
    puzzle = Puzzle("My puzzle")
    puzzle.goal(puzzle.var("x", bool, start=True))
    for name in "go left", "café", "3", "2 up", "up", "take #1", "R", "R'":
        with puzzle.move(name):
            pass

    def read(content):
        (tmp_path / "plan").write_bytes(content if isinstance(content, bytes) else content.encode())
        return [move.name for move in read_plan(str(tmp_path / "plan"), puzzle)]

    return read


@pytest.mark.parametrize(
    "content",
    [
        "go left\ncafé\n",
        "GO  Left\r\n\r\n  CAFÉ  ",
        "go left\rcafé\r",
        "\ufeff1. go left\n2) café",
        "Step 1: go left\n(2) café.",
        "- go left,\n* café",
        "1\tgo\u00a0left\n2\tcafe\u0301",
        "# a comment\ngo left # another\n; one more\n% and\n// the last\ncafé  // done",
        "My puzzle\n\ngo left\ncafé",
        "My answer:\ngo left\ncafé",
        "go left\r\ncafé".encode("utf-16"),
        "go left\r\ncafé".encode("utf-16-be"),
        "go left\r\ncafé".encode("cp1252"),
        json.dumps({"format": 1, "plan": ["go left", "café"]}, indent=2),
        '["go left", "café"]',
        '// pasted\n```json\n{"format": "1", "plan": ["go left", "café"]}\n```\n',
    ],
)
def test_a_plan_is_read_as_people_type_it(read, content):
    assert read(content) == ["go left", "café"]


def test_a_name_wins_over_a_number_or_a_comment(read):
    assert read("3\n2 up\n1. 2 up\n4 up\ntake #1 # it") == ["3", "2 up", "2 up", "up", "take #1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("up\n\n2. go lfet # hm", "plan:3: the puzzle has no move 'go lfet'. Did you mean 'go left'"),
        ('{"plan": [', "plan:1: this is not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"format": 2, "plan": []}', "Upgrade"),
        ('{"format": 1, "plan": null}', "holds no plan"),
        (bytes(range(256)) + bytes(8), "not a text file"),
    ],
    ids=range(6),
)
def test_a_bad_plan_file_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("line", ["R'", "R',", "1. R'.", "r'; # back", '"R\'",', "R’", "`R'`", "1. R':"])
def test_a_prime_is_part_of_the_name(read, line):
    assert read(f"{line}\n'R',") == ["R'", "R"]


def test_a_prime_is_never_dropped_to_find_a_move(read):
    with pytest.raises(InputError, match="no move"):
        read("up'")


def test_closed_standard_input_is_bad_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(InputError, match="standard input: it is closed"):
        read_plan("-", load("river"))


def test_a_million_bare_carriage_returns_are_blank_lines(tmp_path):
    (tmp_path / "plan.txt").write_bytes(b"\r" * 1_000_000 + b"0.001: (Transport goat) [1]\r(cross alone)\r; cost = 2")
    assert list(map(str, read_plan(str(tmp_path / "plan.txt"), load("river")))) == ["transport goat", "cross alone"]
