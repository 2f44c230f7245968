"""The `plan` command without a baseline."""

from argparse import ArgumentParser, Namespace
from textwrap import fill

from scoring.assumed.assumptions import AIMS, DEFAULTS, INPUTS, WHOLE
from scoring.assumed.sizing import plan_study
from scoring.planning import USUAL_READERS
from scoring.stats.verdict import DECIDING

# A plan from a baseline has these options too.
SHARED = ("half_width", "power", "advantage", "readers", "errs_as_readers")
OWN = ("aim", "clips", "endpoint", *(name for name in INPUTS if name not in SHARED))


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("without a baseline")
    aims = " ".join(f"{aim}: {question}" for aim, question in AIMS.items())
    group.add_argument("--aim", choices=AIMS, help=f"{aims} Default: {DEFAULTS.aim}")
    group.add_argument("--clips", action="store_true", default=None, help="readers watch clips")
    group.add_argument(
        "--endpoint", choices=DECIDING, help=f"of a paired study. Default: {DEFAULTS.endpoint}"
    )
    for name, about in INPUTS.items():
        if name not in SHARED:
            source = f", {about.source}" if about.source else ""
            words = f"{about.label}. {about.help} Default: {getattr(DEFAULTS, name):g}{source}"
            group.add_argument(
                flag(name), type=int if name in WHOLE else float, metavar="N", help=words.replace("%", "%%")
            )


def run(options: Namespace) -> None:
    """The plan is for the first number of readers, and the others fill its table."""
    given = {name: value for name in (*OWN, *SHARED) if (value := getattr(options, name)) is not None}
    tried = given.get("readers", [DEFAULTS.readers])
    size = plan_study(**given | {"readers": tried[0]})
    others = size.with_readers(tried[1:] or USUAL_READERS)
    print(fill(" ".join(filter(None, (size.answer, size.surplus, size.burden))), 100), end="\n\n")
    if size.paragraph:
        print(size.paragraph, end="\n\n")
    print(f"Readers{'Cases':>14}{size.assumed.noun.title() + 's':>10}")
    for one in others:
        print(f"{one.assumed.readers:7}{one.cases or 'out of reach':>14}{one.frames or '':>10}")
    if size.if_worse:
        print(f"\n{'If instead':50}{f'{size.cases} cases give':>20}{'Cases needed':>15}")
    for worse in size.if_worse:
        print(f"{worse.change:50}{worse.outcome:>20}{worse.size.cases or 'out of reach':>15}")
