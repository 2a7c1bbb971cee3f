import sys

from bot import RULES as r, choose, rank


def extras(m):
    words = [",".join(m.get("keys") or "_")] + [m.get(key, "_") for key in ("spin", "attack", "combo", "back_to_back")]
    return [str(word).lower() for word in words]


print(r["objective"], r["height"], r["randomizer"], r["max_pieces"], *r["points"], r["preview"],
      str(r["hold"]).lower(), r["top_out"], r["moves"], format(r["garbage"], "g"))
for line in sys.stdin:
    words = iter({"_": "", "?": None}.get(word, word) for word in line.split())
    cells, *letters = [next(words) for _ in range(5)]
    rows = [[c == "#" for c in cells[i:i + 10]] for i in range(0, len(cells), 10)]
    options = {"beam": int(next(words)) or None, "combo": int(next(words)), "back_to_back": next(words) == "true"}
    options["weights"] = {next(words): float(next(words)) for _ in range(int(next(words)))}
    count = int(next(words))
    if count >= 0:
        options["placements"] = [[[int(next(words)), int(next(words))] for _ in range(4)] for _ in range(count)]
    try:
        for m in filter(None, [choose(rows, *letters, **options), *rank(rows, *letters, **options)]):
            print(int(m["hold"]), m["r"], m["x"], *[n for cell in m["cells"] for n in cell], m["score"],
                  *extras(m), end=" ")
        print()
    except ValueError as error:
        print("error:", error)
