"""Completing a network's settings. Whatever its file leaves open is asked for, and never guessed."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scoring.ambiguity import Ambiguous, Choice
from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.networks.classes import lesion_classes
from scoring.networks.confirmation import confirmation
from scoring.networks.network import Network
from scoring.networks.outputs import OutputMap
from scoring.networks.pipeline import Pipeline
from scoring.networks.probabilities import OutputRange
from scoring.networks.samples import Samples
from scoring.networks.settings import (
    IMAGENET,
    NORMALISATIONS,
    OUTPUTS,
    PROBABILITIES,
    RAW,
    NetworkSettings,
)
from scoring.networks.wording import LEGEND, SEND_MAPS, listed

MOST_CHOICES = 10
TRY_PREVIEW = "To see each choice on a few frames, add --preview PICTURE.png."


def settle(network: Network, said: NetworkSettings, options: ReadOptions, samples: Samples) -> Pipeline:
    """The pipeline that the settings describe. With `options.ask`, its output must also have been seen."""
    normalise = RAW if network.layout.takes_bytes else said.normalise
    legend = LEGEND if normalise else f"{LEGEND} ImageNet's scaling stands in, until you choose one next."

    def pipeline_of(one: OutputMap) -> Pipeline:
        return Pipeline(
            network, normalise or IMAGENET, said.bgr, one, said.output, tuple(range(1, one.channels))
        )

    def choice(label: str, answer: dict[str, Any], tried: Pipeline) -> Choice:
        if not options.ask:
            return Choice(label, "", answer)
        shown = samples.output_of(tried)
        return Choice(label, shown.summary, answer, shown.previews)

    maps = _candidates(network, said.output_name)
    if len(maps) > 1:
        fault = f"{network.name} gives {len(maps)} maps of one size: {_names(maps)}."
        raise Ambiguous(
            f"{fault} Name its final one, as --output-name NAME. {TRY_PREVIEW}",
            f"{fault} Which is its final one? {legend}",
            [
                choice(one.name, {"output_name": one.tensor.name}, pipeline_of(one))
                for one in [*maps[:-1][:MOST_CHOICES], maps[-1]]
            ],
        )
    pipeline = pipeline_of(maps[0])
    if not (options.as_given or pipeline.map.covers(network.layout.size)):
        (across, down), (width, height) = pipeline.map.size, network.layout.size
        fault = (
            f"{network.name} gives a map of {across}×{down} for an input of {width}×{height}. If that is only the "
            "middle of the frame, its points would be misplaced: export it with its map padded to the input's size."
        )
        whole = choice("The map covers the whole frame", {"as_given": True}, pipeline)
        raise Ambiguous(
            f"{fault} If it covers the whole frame, add --as-given.", f"{fault} {legend}", [whole]
        )
    classes = lesion_classes(pipeline.map, network.name, said, options.labels)
    if classes is None:
        count = pipeline.map.channels
        fault = f"{network.name} gives {count} classes, numbered from 0 to {count - 1}."
        message = f"{fault} Say which are lesions, as --labels 1 or --labels 1,2."
        if count > MOST_CHOICES:
            raise InputError(
                f"{message} The admin's form has a field for them. "
                f"If it is a detector or only an encoder, {SEND_MAPS} or boxes."
            )
        each = [
            choice(f"Class {n}", {"classes": [str(n)]}, replace(pipeline, classes=(n,)))
            for n in range(1, count)
        ]
        question = f"{fault} Class 0 is taken for the background. Which are lesions? {legend}"
        raise Ambiguous(f"{message} {TRY_PREVIEW}", question, each, multiple=True)
    pipeline = replace(pipeline, classes=classes)
    if options.ask and not said.previewed:
        raise confirmation(pipeline, normalise, samples)
    if not (normalise and said.output):
        raise _undeclared(pipeline, normalise, samples)
    return pipeline


def _candidates(network: Network, named: str) -> list[OutputMap]:
    """The maps that could be the final one. Those of deep supervision are never larger than it."""
    if not named:
        largest = max(math.prod(one.size) for one in network.maps)
        return [one for one in network.maps if math.prod(one.size) == largest]
    if found := [one for one in network.maps if one.tensor.name == named]:
        return found[:1]
    raise InputError(f'{network.name} gives no map called "{named}", only {_names(network.maps)}.')


def _names(maps: Sequence[OutputMap]) -> str:
    return listed([f'"{one.name}"' for one in maps])


def _undeclared(pipeline: Pipeline, normalise: str, samples: Samples) -> InputError:
    lines = [f"The file {pipeline.network.name} does not say all that is needed to run it."]
    if not normalise:
        lines.append("Say how the pixel values were scaled in training, with one of:")
        lines += [f"  --normalise {key:10}{how.words}" for key, how in NORMALISATIONS.items()]
    if not pipeline.output:
        lines.append("Say what it gives, with --output logits, --output probabilities or --output classes.")
        with suppress(InputError):
            if (shown := samples.output_of(pipeline)).output:
                lines.append(f"On a few frames its values run {shown.seen}, like {OUTPUTS[shown.output]}.")
    return InputError("\n".join([*lines, TRY_PREVIEW]))


def check_two_channels(pipeline: Pipeline, seen: OutputRange) -> None:
    """Refuse to take the second of two channels for the lesion, unless the first is its complement."""
    if pipeline.output == PROBABILITIES and seen.channels == 2 and not seen.exclusive:
        fault = f"The two channels of {pipeline.network.name} do not add up to 1, so the first may be no background."
        raise Ambiguous(
            f"{fault} Say which is the lesion, as --labels 0 or --labels 1.",
            f"{fault} Which is the lesion?",
            [Choice(label, "", {"classes": [str(n)]}) for n, label in enumerate(["The first", "The second"])],
        )
