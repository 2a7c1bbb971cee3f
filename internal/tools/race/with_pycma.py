"""Tunes a game that speaks evolve's protocol with plain pycma, and prints the parameters as JSON.

    python3 internal/tools/race/with_pycma.py height,lines,holes,bumpiness GAMES SEED COMMAND...

It starts as evolve does, at 0 with steps of 1, and has one game seed a generation. It needs the package cma.
"play compare RUN FILE -- COMMAND" then sets the result beside that of evolve.
"""
import json
import random
import subprocess
import sys

import cma


def main(names: list[str], games: int, seed: int, command: list[str]) -> None:
    game = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert game.stdin and game.stdout
    seeds = random.Random(seed)
    search = cma.CMAEvolutionStrategy([0.0] * len(names), 1.0, {"seed": seed, "verbose": -9})
    for _ in range(games // search.popsize):
        candidates = search.ask()
        game_seed = seeds.randrange(2**29, 2**31)  # lower ones are those of play compare
        costs: list[float] = []
        for candidate in candidates:
            request = {"weights": dict(zip(names, candidate)), "seed": game_seed}
            print(json.dumps(request), file=game.stdin, flush=True)
            costs.append(-float(game.stdout.readline()))
        search.tell(candidates, costs)
    game.communicate()
    print(json.dumps(dict(zip(names, search.result.xfavorite))))


if __name__ == "__main__":
    main(sys.argv[1].split(","), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
