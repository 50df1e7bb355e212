"""Measure out water with unmarked jugs.

Fill a jug at the tap, empty it down the drain, or pour one into another until
the first is empty or the second is full. With --start the jugs begin with those
amounts, and there is no tap and no drain. One wanted amount may be in any jug;
several give the amount for each. The jugs are A, B, C, ...

Example: fewest solve jugs --sizes 8,5,3 --start 8,0,0 --want 4,4,0
"""

from itertools import permutations
from string import ascii_uppercase

from fewest import Picture, Puzzle, State, all_of, any_of, least, require_between, require_length

Amounts = tuple[int, ...]


def puzzle(sizes: Amounts = (3, 5), want: Amounts = (4,), start: Amounts | None = None) -> Puzzle:
    begin = [0] * len(sizes) if start is None else start
    require_between(0, 999_999, sizes=sizes, want=want)
    require_length(1, 26, sizes=sizes)
    require_length(len(sizes), len(sizes), start=begin, want=want * len(sizes) if len(want) == 1 else want)
    for amount, most in zip(begin, sizes, strict=True):
        require_between(0, most, start=[amount])
    puzzle = Puzzle("Water jugs")
    size = dict(zip(ascii_uppercase, sizes, strict=False))
    held = {jug: puzzle.var(jug, range(size[jug] + 1), start=amount) for jug, amount in zip(size, begin, strict=True)}

    for jug in size if start is None else ():
        for verb, amount, state in ("fill", size[jug], "full"), ("empty", 0, "empty"):
            with puzzle.move(verb, jug) as move:
                move.needs(held[jug] != amount, otherwise=f"{jug} is {state} already")
                move.next[held[jug]] = amount

    for source, target in permutations(size, 2):
        with puzzle.move("pour", source, "into", target) as move:
            move.needs(held[source] > 0, otherwise=f"{source} is empty")
            move.needs(held[target] < size[target], otherwise=f"{target} is full")
            poured = least(held[source], size[target] - held[target])
            move.next[held[source]] = held[source] - poured
            move.next[held[target]] = held[target] + poured

    if len(want) == 1:
        puzzle.goal(any_of(held[jug] == want[0] for jug in size), otherwise=f"no jug holds {want[0]}")
    else:
        puzzle.goal(all_of(held[jug] == amount for jug, amount in zip(size, want, strict=True)), "an amount is wrong")

    @puzzle.draw
    def levels(state: State) -> str:
        return "  ".join(f"{jug} {state[jug]:>{len(str(size[jug]))}}/{size[jug]}" for jug in size)

    @puzzle.paint
    def water(state: State, picture: Picture) -> None:
        scale, width = 3 / max(1, *sizes), 1 + 0.6 * len(str(max(sizes)))
        for place, jug in enumerate(size):
            x, tall, deep = place * (width + 0.6), size[jug] * scale + 0.2, state[jug] * scale
            picture.box(x, -tall / 2, width, tall + 0.1, "white")
            picture.box(x, -deep / 2 - 0.03, width - 0.16, deep, "blue")
            picture.text(x, -tall - 0.4, jug)
            picture.text(x, 0.5, f"{state[jug]}/{size[jug]}")

    return puzzle
