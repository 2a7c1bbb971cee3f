"""Races evolve against pycma and Optuna on seven cheap problems, and prints the table of docs/method.md.

    python3 internal/tools/race/race.py ../shared/tuning [--instances 9] [--first 1] [-- FLAGS OF EVOLVE]

That folder has the problems, the peers' recorded results, and the definition of the race's figure.
evolve must be on the PATH. Its budget includes its validations and its final test, where the peers spend all on tuning.
"""
import argparse
import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

# A ratio counts as no less than this, so that no one problem wins the race.
LEAST_RATIO = 0.25
# Under these, a regret on the problem without noise is as good as none.
NEGLIGIBLE: dict[tuple[str, int], float] = {("exact", 2_000): 0.1, ("exact", 10_000): 1e-6}
SCALES: dict[str, str] = {"log": ":log", "integer": ":int", "choice": ":int"}


def tune(problems: ModuleType, name: str, instance: int, games: int, flags: list[str]) -> float:
    """Return the regret of what evolve finds."""
    ranges = problems.RANGES[name]
    command = ["evolve", "--params", ",".join(ranges), "--budget", str(games), "--seed", str(instance)]
    for parameter, (low, high) in ranges.items():
        scale = SCALES.get(problems.KINDS.get(parameter, ""), "")
        command += ["--range", f"{parameter}={low}:{high}{scale}"]
    game = [sys.executable, str(problems.__file__), name, str(instance)]
    with tempfile.TemporaryDirectory() as folder:
        command += ["--workers", "1", "--out", folder, *flags, "--", *game]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        weights = json.loads(Path(folder, "best.json").read_text())["weights"]
    return problems.Problem(name, instance).regret(weights)


def best_peer(results: dict[str, float]) -> tuple[float, str]:
    """Return the least regret that another tuner had, and its name."""
    return min((regret, tuner) for tuner, regret in results.items() if not tuner.startswith("evolve"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--instances", type=int, default=9)
    parser.add_argument("--first", type=int, default=1, help="the first instance; the peers played 1 to 9")
    parser.add_argument("flags", nargs="*")
    arguments = parser.parse_intermixed_args()
    sys.path.insert(0, str(arguments.folder))
    problems = importlib.import_module("problems")
    peers = json.loads((arguments.folder / "peers.json").read_text())
    instances = range(arguments.first, arguments.first + arguments.instances)

    cells = [(name, games) for name in peers for games in (300, 2_000)] + [("exact", 10_000)]
    ratios: list[float] = []
    print("| problem | games | evolve | best peer | ratio |\n|---|---|---|---|---|")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, games in cells:
            runs = [pool.submit(tune, problems, name, instance, games, arguments.flags) for instance in instances]
            ours = statistics.median(run.result() for run in runs)
            theirs, peer = best_peer(peers[name][str(games)])
            negligible = NEGLIGIBLE.get((name, games), 0.0)
            ratios.append(max(ours, negligible) / max(theirs, negligible))
            print(f"| `{name}` | {games:,} | {ours:.3g} | {theirs:.3g}, {peer} | {ratios[-1]:.2f} |", flush=True)
    figure = statistics.geometric_mean(max(ratio, LEAST_RATIO) for ratio in ratios)
    print(f"\nThe race's figure is {figure:.2f}, and the worst ratio {max(ratios):.2f}.")


if __name__ == "__main__":
    main()
