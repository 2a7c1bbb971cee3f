"""Checks that bot.py, which is modern under nes at 3 frames a row, takes NumPy's types and refuses bad options."""
from collections import deque

import numpy as np

from bot import FEATURES, RULES, choose, rank

assert (RULES["moves"], RULES["row_frames"], RULES["key_frames"]) == ("nes", 3, 5), RULES
rows = [[0] * 10] * 38 + [[3, 0, 0, 0, 1, 1, 0, 0, 0, 0], [2] * 9 + [0]]
moves = rank(rows, "T", "IO", "-", weights={"holes": -0.5, "high_holes": 1}, beam=2, key_frames=4)
assert len(moves) > 34 and any(move["hold"] for move in moves), moves

for board in [np.array(rows, dtype=kind) for kind in (np.int8, np.float32, bool)] + [deque(rows)]:
    assert moves == rank(
        board, np.str_("t"), np.array(["I", "O"]), np.str_("-"), np.array([]),
        placements=np.array([move["cells"] for move in moves], dtype=np.uint8),
        weights={"holes": np.float32(-0.5), "high_holes": np.int64(1)}, beam=np.int64(2), key_frames=np.uint8(4),
        combo=np.int8(3), back_to_back=np.bool_(True),
    )
assert choose(rows, "T", placements=np.empty((0, 4, 2), int)) is None

for options, words in [
    ({"row_frames": 0}, "1 to 240"),
    ({"combo": "2"}, "combo must be a whole number"),
    ({"back_to_back": "false"}, "True or False"),
    ({"key_frames": 2.5}, "whole number"),
    ({"weights": {"holes": "1"}}, "finite"),
    ({"weights": [1.0]}, "dict"),
    ({"placements": moves[0]["cells"]}, "placement 0 must be four"),
]:
    try:
        choose(rows, "T", **options)
    except ValueError as error:
        assert words in str(error), error
    else:
        raise AssertionError(options)

# Only the ratios of the weights matter, from the least float to the greatest. With none, the first move wins.
zeros = {feature.name: 0 for feature in FEATURES}
places = [[m["cells"] for m in rank(rows, "T", weights={**zeros, "holes": -size})] for size in (1, 5e-324, 1.7e308)]
assert places[0] == places[1] == places[2]
assert choose(rows, "T", weights=zeros)["r"] == 0
