"""A game of your own to tune, here a plain Tetris on 10 by 10:

evolve --params height,lines,holes,bumpiness --budget 5000 -- python3 examples/own_game.py
"""
import json
import random
import sys

WIDTH, HEIGHT, MOST_PIECES = 10, 10, 500
Cells = tuple[tuple[int, int], ...]  # (column, row), with row 0 at the bottom


def turns(drawing: str) -> list[Cells]:
    cells = [(x, y) for y, row in enumerate(drawing.split()) for x, c in enumerate(row) if c == "#"]
    found: set[Cells] = set()
    for _ in range(4):
        cells = [(y, max(x for x, _ in cells) - x) for x, y in cells]
        found.add(tuple(sorted(cells)))
    return sorted(found)


PIECES: list[list[Cells]] = [turns(d) for d in ("####", "## ##", "### .#.", "### #..", "### ..#", "##. .##", ".## ##.")]


def drop(columns: list[int], cells: Cells, left: int) -> tuple[list[int], int] | None:
    """Return the columns, as bits, after a move, and the lines that it cleared."""
    bottom = max(columns[left + x].bit_length() - y for x, y in cells)
    after = columns[:]
    for x, y in cells:
        after[left + x] |= 1 << bottom + y
    if max(after) >> HEIGHT:
        return None
    full = -1
    for column in after:
        full &= column
    for y in reversed(range(full.bit_length())):
        if full >> y & 1:
            after = [c >> y + 1 << y | c & (1 << y) - 1 for c in after]
    return after, full.bit_count()


def value(w: dict[str, float], columns: list[int], lines: int) -> float:
    heights = [c.bit_length() for c in columns]
    holes = sum(heights) - sum(map(int.bit_count, columns))
    bumpiness = sum([abs(a - b) for a, b in zip(heights, heights[1:])])
    return w["height"] * sum(heights) + w["lines"] * lines + w["holes"] * holes + w["bumpiness"] * bumpiness


def play(weights: dict[str, float], seed: int) -> int:
    pieces, columns, score = random.Random(seed), [0] * WIDTH, 0
    for _ in range(MOST_PIECES):
        moves = [drop(columns, cells, left) for cells in pieces.choice(PIECES) for left in range(WIDTH - cells[-1][0])]
        best = max(filter(None, moves), key=lambda move: value(weights, *move), default=None)
        if best is None:
            break
        columns, score = best[0], score + best[1]
    return score


for line in sys.stdin:
    request = json.loads(line)
    print(play(request["weights"], request["seed"]), flush=True)  # anything else goes to stderr
