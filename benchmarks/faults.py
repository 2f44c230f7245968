"""The faults of tests/faults at length: more readers, longer outages and several rounds, with counts.

Usage: python -m benchmarks.faults [--readers N] [--frames N] [--rounds N]. Linux only.
"""

import argparse
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from statistics import median

from benchmarks.measure import require
from tests.faults.campaign import FAULTS, Form, Outcome, conclude, strike
from tests.faults.lean_worker import REPORT
from tests.faults.ledger import Ledger
from tests.faults.outages import stopped
from tests.faults.processes import frozen, interrupted
from tests.faults.readers import Reader
from tests.faults.rig import SETUPS, rigged
from tests.faults.wires import Wire

OUTAGE_SECONDS = 2
TURNS, READERS_A_TURN, TIMED_FRAMES = 8, 3, 8
SLOWDOWN_ALLOWED = 1.5
Outcomes = dict[str, list[Outcome]]


def campaign(setup: str, form: Form, rounds: int) -> tuple[Outcomes, int]:
    """Each fault's outcomes, and how many tokens reached the log."""
    outcomes: Outcomes = defaultdict(list)
    with rigged(setup) as rig:
        studies = rig.add_studies(len(FAULTS[setup]) * rounds, form.readers, form.frames)
        tokens = [token for _, own in studies for token in own]
        rig.start()
        # Reports keep the worker busy, so the first round strikes it mid-job and the others mostly at rest.
        (rig.data / REPORT).touch()
        for number in range(rounds):
            for fault in FAULTS[setup]:
                outcome = strike(rig, fault, studies.pop(0), replace(form, waits_for_silence=number == 0))
                outcomes[fault.__name__].append(outcome)
            for own in outcomes.values():
                conclude(rig, own[-1])
            (rig.data / REPORT).unlink(missing_ok=True)
        logs = rig.logs
    return outcomes, sum(token in logs for token in tokens)


def latencies() -> dict[str, Ledger]:
    """One reader at a time, with Redis in each state by turns.

    The worker is held still: with Redis up it would be analysing, which would flatter the outages.
    """
    with rigged("services") as rig:
        states = {
            "up": nullcontext,
            "frozen": lambda: frozen(rig.redis.process.pid),
            "stopped": lambda: stopped(rig.redis),
        }
        ledgers = {state: Ledger() for state in states}
        ((_, tokens),) = rig.add_studies(1, (TURNS + 1) * READERS_A_TURN * len(states), TIMED_FRAMES)
        rig.start()
        with frozen(rig.worker):
            for turn in range(TURNS + 1):
                for state, enter in states.items():
                    with enter():
                        for number in range(READERS_A_TURN):
                            # The first turn only warms the server up.
                            ledger = ledgers[state] if turn else Ledger()
                            read(Reader(number, tokens.pop(), Wire(rig.port), ledger))
    return ledgers


def read(reader: Reader) -> None:
    reader.begin()
    for _ in range(TIMED_FRAMES):
        reader.answer()
    reader.settle()


def report_faults(setup: str, outcomes: Outcomes, calm: list[object]) -> dict[str, bool]:
    print(f"\n{setup:26}trials  unanswered  lost  doubled  scored as calm")
    targets = {}
    for fault, own in outcomes.items():
        trials = sum(outcome.ledger.trials for outcome in own)
        unanswered = sum(outcome.ledger.failures.total() for outcome in own)
        lost, doubled = (sum(outcome.wrong.get(name, 0) for outcome in own) for name in ("lost", "doubled"))
        pairs = [pair for outcome in own for pair in zip(outcome.scores, calm, strict=True)]
        alike = sum(score is not None and score == expected for score, expected in pairs)
        print(f"  {fault:24}{trials:6}{unanswered:12}{lost:6}{doubled:9}{alike:9} of {len(pairs)}")
        targets[f"{fault} on {setup}"] = alike == len(pairs) and not any(outcome.wrong for outcome in own)
    return targets


def report_latencies(ledgers: dict[str, Ledger]) -> dict[str, bool]:
    print("\nMedian time to a receipt, and its ratio to Redis up")
    targets = {}
    # Only a reading's last trial wakes the worker.
    for name, prefix in {"every trial": "trial", "last trial": f"trial-{TIMED_FRAMES}"}.items():
        medians = {
            state: median(seconds for receipt, seconds in ledger.seconds if receipt.startswith(prefix))
            for state, ledger in ledgers.items()
        }
        for state, seconds in medians.items():
            ratio = seconds / medians["up"]
            print(f"  {name}, Redis {state}: {seconds * 1000:.1f} ms, {ratio:.2f}")
            targets[f"{name} as quick with Redis {state}"] = ratio < SLOWDOWN_ALLOWED
    return targets


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--readers", type=int, default=12, choices=range(2, 201), metavar="2..200")
    parser.add_argument("--frames", type=int, default=12, choices=range(8, 25), metavar="8..24")
    parser.add_argument("--rounds", type=int, default=2, choices=range(1, 21), metavar="1..20")
    options = parser.parse_args()
    form, began = Form(options.readers, options.frames, OUTAGE_SECONDS), time.monotonic()
    with ThreadPoolExecutor() as pool:
        try:
            done = dict(
                zip(
                    SETUPS, pool.map(lambda setup: campaign(setup, form, options.rounds), SETUPS), strict=True
                )
            )
        except BaseException:
            interrupted.set()
            raise
    calm, targets = done["embedded"][0]["calm"][0].scores, {}
    for setup, (outcomes, leaked) in done.items():
        targets |= report_faults(setup, outcomes, calm) | {f"no token in the {setup} log": not leaked}
        print(f"  tokens in the log: {leaked}")
    targets |= report_latencies(latencies())
    print(f"\n{time.monotonic() - began:.0f} s in all")
    require(targets)


if __name__ == "__main__":
    main()
