"""Usage: python -m benchmarks.growth FOLDER [--source FRAMES] [--designs ...] [--sizes ...] [--again PART]

FOLDER keeps each case's data and figures, and a run measures only what it lacks. `--again routes` measures the
routes anew on the kept data, and `--again commands` builds the cases anew. It needs Linux.
"""

import argparse
import json
from pathlib import Path

from benchmarks.growth.cases import DESIGNS, SIZES, TIMES, Case, Cost
from benchmarks.growth.commands import Commands, all_commands
from benchmarks.measure import require

# Below these, a cost is noise, and counts as this much.
FLOOR = Cost(seconds=0.01, queries=1, megabytes=10)
# A request that makes one more query for every 20 more frames or readers has a query per row.
ROWS_PER_QUERY = 20


def measure(case: Case, source: Path | None, again: str | None) -> dict[str, Cost | None]:
    """A route that gave no answer to measure has None."""
    commands, of_commands, of_routes = (
        Commands(case),
        case.folder / "commands.json",
        case.folder / "routes.json",
    )
    if again == "commands" or not of_commands.exists():
        commands.build(source)
        of_commands.write_text(json.dumps(commands.costs))
    if again == "routes" or not of_routes.exists():
        commands.call("routes", "measure", of_routes)
    stored = json.loads(of_commands.read_text()) | json.loads(of_routes.read_text())
    return {name: cost and Cost(*cost) for name, cost in stored.items()}


def faults(name: str, usual: Cost, large: Cost, more_rows: int) -> list[str]:
    found = [
        f"{ratio:.0f} times the {what}"
        for what, few, many, floor in zip(Cost._fields, usual, large, FLOOR, strict=True)
        if (ratio := many / max(few, floor)) > TIMES
    ]
    if "/" in name and large.queries - usual.queries > more_rows / ROWS_PER_QUERY:
        found.append(f"{large.queries - usual.queries} more queries")
    return found


def compare(cases: list[Case], costs: list[dict[str, Cost | None]]) -> list[str]:
    """Prints a design's table, slowest first, and returns what grows too fast. The first case is the usual one."""
    print(f"\n{cases[0].kind}: CPU s, queries and MB, at {'; '.join(case.size for case in cases)}")
    rows = {name: [one[name] for one in costs] for name in costs[0] if all(one.get(name) for one in costs)}
    missed = []
    for name, (usual, *others) in sorted(rows.items(), key=lambda row: -max(row[1]).seconds):
        cells = [f"{one.seconds:7.3f} {one.queries:5} {one.megabytes:6.1f}" for one in (usual, *others)]
        for at, (case, large) in enumerate(zip(cases[1:], others, strict=True), 1):
            cells[at] += f" {large.seconds / max(usual.seconds, FLOOR.seconds):4.1f}×"
            more = case.readers + case.frames - cases[0].readers - cases[0].frames
            missed += [f"{name} of {case.folder.name}, {one}" for one in faults(name, usual, large, more)]
        print(" |".join(cells), name, flush=True)
    return missed


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--source", type=Path, help="65 frames in images/ and masks/; otherwise synthetic ones"
    )
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=DESIGNS)
    parser.add_argument("--sizes", nargs="*", choices=list(SIZES)[1:], default=list(SIZES)[1:])
    parser.add_argument("--again", choices=["commands", "routes"])
    options = parser.parse_args()
    missed, known, timed = [], all_commands(), set[str]()
    for kind in options.designs:
        cases = [Case(options.folder.resolve(), kind, size) for size in ("usual", *options.sizes)]
        costs = [measure(case, options.source and options.source.resolve(), options.again) for case in cases]
        missed += compare(cases, costs)
        known |= {name for name in costs[0] if name.startswith("/")}
        known |= {f"POST {name.split()[-1]}" for name in costs[0] if "POST" in name.split()}
        for words in (name.split() for name in costs[0] if all(one.get(name) for one in costs)):
            timed |= {words[-1], f"POST {words[-1]}"} if "POST" in words else {words[-1]}
    print(f"\nTimed {len(known & timed)} of {len(known)} commands, routes and forms.")
    for name in sorted(known - timed):
        print("  Not timed:", name)
    if set(options.designs) == set(DESIGNS):
        missed += [f"{name} was not timed" for name in sorted(known - timed)]
    require(dict.fromkeys(missed, False))


if __name__ == "__main__":
    main()
