"""The Tower of Hanoi: move a pile of discs from the first peg to the last.

Only the top disc of a peg can move, and never onto a smaller one. Disc 1 is the
smallest, and the pegs are A, B, C, ...

Example: fewest solve hanoi --discs 4 --pegs 4
"""

from itertools import permutations, product
from string import ascii_uppercase

from fewest import Picture, Puzzle, State, all_of, require_between


def puzzle(discs: int = 3, pegs: int = 3) -> Puzzle:
    require_between(0, 64, discs=discs)
    require_between(1, 10, pegs=pegs)
    puzzle = Puzzle("Tower of Hanoi")
    names, sizes = ascii_uppercase[:pegs], range(1, discs + 1)
    peg = puzzle.array("peg", names, start=dict.fromkeys(sizes, names[0]))

    for disc, (source, target) in product(sizes, permutations(names, 2)):
        with puzzle.move("disc", disc, "from", source, "to", target) as move:
            smaller = [peg[other] for other in range(1, disc)]
            move.needs(peg[disc] == source, otherwise=f"disc {disc} is not on {source}")
            move.needs(all_of(where != source for where in smaller), otherwise=f"disc {disc} is under another")
            move.needs(all_of(where != target for where in smaller), otherwise=f"a smaller disc is on {target}")
            move.next[peg[disc]] = target

    puzzle.goal(peg.equals(dict.fromkeys(sizes, names[-1])), otherwise=f"some disc is not on {names[-1]}")

    @puzzle.draw
    def piles(state: State) -> str:
        piles = {name: " ".join(str(disc) for disc in sizes[::-1] if state[peg[disc]] == name) for name in names}
        return "  ".join(f"{name}|{pile:<{len(' '.join(map(str, sizes)))}}" for name, pile in piles.items())

    @puzzle.paint
    def towers(state: State, picture: Picture) -> None:
        widest = 1.2 + 0.45 * discs
        for place, name in enumerate(names):
            picture.box(place * widest, -0.3 * discs, 0.16, 0.6 * discs + 0.6, "brown")
            picture.box(place * widest, 0.6, widest - 0.1, 0.6, "sand", name)
            for level, disc in enumerate(disc for disc in sizes[::-1] if state[peg[disc]] == name):
                picture.box(place * widest, -0.6 * level, 0.7 + 0.45 * disc, 0.56, disc, disc)

    return puzzle
