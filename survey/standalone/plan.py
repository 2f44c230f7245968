"""The `plan` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from scoring.assumed.assumptions import DEFAULTS
from scoring.errors import InputError
from scoring.files.baseline import Baseline
from scoring.planning import ADVANTAGE, HALF_WIDTH, POWER, USUAL_READERS, plan
from scoring.rules.frames import INDEPENDENT_FRAMES
from survey.site.text import reworded
from survey.standalone import plan_assumed
from survey.standalone.notes import note, note_demo


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("baseline", type=Path, nargs="?", help="a published baseline, as a pilot")
    for name, default, meaning in (
        ("--half-width", HALF_WIDTH, "half the wanted interval, in percentage points"),
        ("--power", 100 * POWER, "the wanted chance of showing it on new cases, in percent"),
        ("--advantage", ADVANTAGE, "points by which the model truly beats the readers"),
    ):
        parser.add_argument(name, type=float, help=f"{meaning}; {default:g} by default")
    parser.add_argument(
        "--readers", type=int, nargs="+", help="numbers to try; without a baseline, the plan is for the first"
    )
    parser.add_argument(
        "--errs-as-readers", action="store_true", default=None, help="the model does not fail on whole cases"
    )
    parser.add_argument("--group", help="the pilot's group; by default the reference group")
    parser.add_argument("--independent-frames", action="store_true", help=INDEPENDENT_FRAMES)
    plan_assumed.add_arguments(parser)


def run(options: Namespace) -> None:
    if options.baseline is None:
        if options.group or options.independent_frames:
            raise InputError("--group and --independent-frames are about a baseline. Name its file.")
        plan_assumed.run(options)
    elif assumed := [
        plan_assumed.flag(name) for name in plan_assumed.OWN if getattr(options, name) is not None
    ]:
        raise InputError(
            f"A baseline takes the place of assumptions. Leave out the file, or {', '.join(assumed)}."
        )
    else:
        _from_baseline(options)


def _from_baseline(options: Namespace) -> None:
    baseline = Baseline.read(options.baseline)
    if options.independent_frames:
        baseline = baseline.with_independent_frames()
    elif not baseline.frames.cases_known:
        raise InputError(
            f"Planning counts cases, and {options.baseline.name} does not give them. Ask the study for a "
            f"baseline with cases or, if {reworded(INDEPENDENT_FRAMES, baseline.frames.noun)}, "
            "add --independent-frames."
        )
    group = options.group or baseline.reference
    width, power, advantage = (
        getattr(DEFAULTS, name) if getattr(options, name) is None else getattr(options, name)
        for name in ("half_width", "power", "advantage")
    )
    if group not in baseline.groups:
        raise InputError(f'There is no group "{group}". The groups are: {", ".join(baseline.groups)}.')
    if not 1 <= power < 100:
        raise InputError(f"The power is {power:g}. Give it in percent, such as 80.")
    pilot = plan(baseline.frames, baseline.groups[group])
    if options.errs_as_readers:
        pilot = pilot.erring_as_readers()
    rows = pilot.table(width, power / 100, baseline.margin, advantage, options.readers or USUAL_READERS)
    errors = "errs as a reader does" if options.errs_as_readers else "fails on whole cases"
    note_demo(baseline)
    if ceiling := pilot.ceiling(advantage):
        note(ceiling)
    print(
        f"Pilot: the {pilot.readers} readers of the group {group} in {baseline.title}.\n"
        f"New cases come in its mix: {pilot.frames} {baseline.frames.noun}s in {pilot.cases} cases, "
        f"{pilot.lesion_cases} of them with a lesion.\n"
        f"Power is for new cases, a margin of {baseline.margin:g} points, and a model truly {advantage:+g} points "
        f"from the readers,\nwhich {errors}.\n\n"
        f"Readers{f'Cases for ±{width:g} points':>26}{f'Cases for {power:g}% power':>26}"
    )
    for readers, *cases in rows:
        print(f"{readers:7}" + "".join(f"{n or 'out of reach':>26}" for n in cases))
