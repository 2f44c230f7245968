"""A plan as a paragraph for a grant, with every assumption that it rests on."""

from typing import TYPE_CHECKING

from scoring.assumed.assumptions import DEFAULTS, INPUTS, Assumptions
from scoring.stats.bootstrap import MODEL_FALSE_POINTS
from scoring.stats.levels import CONFIDENCE_LEVEL, SIGNIFICANCE_LEVEL
from scoring.stats.verdict import DECIDING

if TYPE_CHECKING:
    from scoring.assumed.sizing import StudySize


def paragraph(size: "StudySize") -> str:
    a = size.assumed
    under = " under both conditions" if a.aim == "paired" else ""
    sentences = [
        f"We will need {a.readers} readers who each read{under} the same {size.cases:,} cases (patients or videos), "
        f"{size.lesion_cases:,} of them with a lesion: about {size.frames:,} {a.noun}s in all.",
        _aim(a),
        _readers(a),
        f"We assumed that {a.with_lesion:g}% of cases have a lesion, with {a.lesions:g} in each such case"
        f"{_source(a, 'lesions')}, that a case has {a.clear:g} lesion-free {a.noun}{'' if a.clear == 1 else 's'}, "
        f"that these numbers vary between cases with a coefficient of variation of {a.size_spread:g}, "
        f"and that answers within a case are correlated by {a.likeness:g}.",
        "The calculation treats both readers and cases as random, with Obuchowski-Rockette variance components "
        "derived from these assumptions, not from a pilot (Polypspot).",
    ]
    if "spec" in a.metrics:
        sentences.insert(
            -1, "Specificity is TN / (TN + FP), where FP counts false points, taken to be Poisson."
        )
    return " ".join(sentences)


def _aim(a: Assumptions) -> str:
    names = " and ".join(DECIDING[metric] for metric in a.metrics)
    if a.aim == "precision":
        return (
            f"This is expected to estimate the readers' mean {names} to within ±{a.half_width:g} percentage points "
            f"(half the {CONFIDENCE_LEVEL} interval)."
        )
    if a.aim == "model":
        whole = f"to affect whole cases, at worst with {MODEL_FALSE_POINTS} false points on each frame"
        cluster = "to cluster within cases as a reader's do" if a.errs_as_readers else whole
        return (
            f"This gives {a.power:g}% power to show that a model is non-inferior to the readers' mean in both {names}, "
            f"with a margin of {a.margin:g} percentage points and two-sided {CONFIDENCE_LEVEL} intervals, if it truly "
            f"differs from them by {a.advantage:+g} points in each. Its errors were assumed {cluster}, "
            "and to be unrelated to the readers' errors."
        )
    return (
        f"This gives at least {a.power:g}% power to detect a gain of {a.gain:g} percentage points in mean {names}, "
        f"by a paired two-sided test at the {SIGNIFICANCE_LEVEL:g} level, with no adjustment for other endpoints."
    )


def _readers(a: Assumptions) -> str:
    names = [DECIDING[metric] for metric in a.metrics]
    sources = [_source(a, name) for name in names]
    if len(set(sources)) == 1:
        sources[:-1] = [""] * (len(names) - 1)
    levels = " and ".join(
        f"a mean {name} of {getattr(a, name):g}%{source}" for name, source in zip(names, sources, strict=True)
    )
    if a.aim != "paired":
        spreads = " and ".join(f"{a.spread(one):g} points in {DECIDING[one]}" for one in a.metrics)
        return (
            f"We assumed {levels}, a standard deviation between readers of {spreads}, and a "
            f"correlation of {a.case_spread:g} between two readers' answers on the same {a.noun}."
        )
    return (
        f"In the first condition we assumed {levels}. We assumed a standard deviation of {a.gain_spread:g} points "
        f"between readers' gains, a correlation of {a.gain_case_spread:g} between two readers' changes on the same "
        f"{a.noun}, and one of {a.repeatability:g} between a reader's two answers, or as near as the gain allows."
    )


def _source(a: Assumptions, name: str) -> str:
    """A default that was kept is credited. The paper had no clips."""
    return f" ({INPUTS[name].source})" if getattr(a, name) == getattr(DEFAULTS, name) and not a.clips else ""
