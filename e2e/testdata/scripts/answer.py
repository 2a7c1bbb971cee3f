"""Reads a call on each line, as JSON, and prints what rank and choose give for it."""
import json
import sys

import bot

for line in sys.stdin:
    call = json.loads(line)
    args = [call[key] for key in ("rows", "piece", "next", "held", "bag")]
    options = call["options"] or {}
    print(json.dumps({"rank": bot.rank(*args, **options), "choose": bot.choose(*args, **options)}))
