"""The last question before a network runs on every frame: its output on a few, under each likely normalisation."""

from dataclasses import replace

from scoring.ambiguity import Ambiguous, Choice
from scoring.errors import InputError
from scoring.networks.pipeline import Pipeline
from scoring.networks.samples import Samples
from scoring.networks.settings import CLASSES, IMAGENET, NORMALISATIONS, OUTPUTS, UNIT
from scoring.networks.wording import LEGEND

WHICH = (
    "How were the pixel values scaled in training? A wrong choice often marks nothing, or far too much. "
    "Go by the training, not by the better score, or the comparison is not fair."
)


def confirmation(pipeline: Pipeline, declared: str, samples: Samples) -> Ambiguous:
    """A wrong normalisation is seen best beside the right one, so the usual ones are shown too."""
    others = [] if pipeline.network.layout.takes_bytes else [IMAGENET, UNIT]
    choices: list[Choice] = []
    errors: list[InputError] = []
    for normalise in dict.fromkeys([declared, *others]) if declared else NORMALISATIONS:
        try:
            choices.append(
                _choice(
                    replace(pipeline, normalise=normalise), bool(others) and normalise == declared, samples
                )
            )
        except InputError as error:
            # A network may well overflow on values that it was not made for.
            if normalise == declared:
                raise
            errors.append(error)
    if not choices:
        raise errors[0]
    shown = f"This is the output of {pipeline.network.name} on {len(samples.frames)} of the {samples.noun}s. {LEGEND}"
    if len(choices) == 1:
        only = choices[0]
        return Ambiguous(
            shown,
            shown,
            [replace(only, label=f"Run it on every {samples.noun}", detail=f"{only.label} {only.detail}")],
        )
    return Ambiguous(shown, f"{shown}\n{WHICH}", choices)


def _choice(pipeline: Pipeline, is_declared: bool, samples: Samples) -> Choice:
    shown = samples.output_of(pipeline)
    if not shown.output:
        raise pipeline.contradiction(shown.seen)
    reading = OUTPUTS[shown.output]
    if pipeline.output not in ("", shown.output):
        reading += f", not {OUTPUTS[pipeline.output]} as you said"
    if shown.output == CLASSES and not pipeline.classes:
        reading += ". Every class above 0 counts as a lesion"
    detail = f"{shown.summary} Its output runs {shown.seen}, and is read as {reading}."
    return Choice(
        f"{NORMALISATIONS[pipeline.normalise].label}.",
        f"As you said. {detail}" if is_declared else detail,
        {"normalise": pipeline.normalise, "output": shown.output, "previewed": True},
        shown.previews,
    )
