"""A small game for a baked bot. Put bot.py beside it: play bake --library --weights dt20 -o bot.py"""
import random

from bot import choose

rows: list[list[int]] = [[0] * 10 for _ in range(20)]
pieces: list[str] = random.Random(1).choices("IJLOSTZ", k=301)
lines: int = 0
for piece, coming in zip(pieces, pieces[1:]):
    move = choose(rows, piece, coming)
    if move is None:
        break
    for row, column in move["cells"]:
        rows[row][column] = 1
    kept = [row for row in rows if not all(row)]
    lines += len(rows) - len(kept)
    rows = [[0] * 10 for _ in range(len(rows) - len(kept))] + kept

print("\n".join("".join(".#"[cell] for cell in row) for row in rows))
print(lines, "lines")
