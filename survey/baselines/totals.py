"""A submission's totals against a published baseline, and that baseline's group means."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from scoring.evaluation import mean_reaction
from scoring.files.baseline import Baseline
from scoring.files.clips.stored_tracks import decode_tracks
from scoring.files.images import fingerprints
from scoring.files.images.opening import decode_labels
from scoring.rules.clips.matching import match_clip_points
from scoring.rules.clips.reactions import reactions
from scoring.rules.clips.tracks import Tracks
from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet
from scoring.stats.verdict import DECIDING
from survey.ai.clip_scores import score_clip_run
from survey.ai.models import ModelRun
from survey.ai.scores import score_run
from survey.baselines.content import group_summary
from survey.baselines.models import Publication
from survey.results.model_comparison import ReferenceGroup
from survey.studies import storage

MIN_PUBLIC_GROUP = 5
VERDICT_KEYS = ("set_verdict", "verdict", "cases_needed", "sentence", "differences")

Totals = dict[str, Any]


class MaskMissingError(Exception):
    """A mask that a baseline was scored on is no longer stored."""


def withheld(why: str) -> Totals:
    """The part of a submission's totals that says why it has no verdict."""
    return dict.fromkeys(VERDICT_KEYS) | {"withheld": why}


def under_present_rule(totals: Totals) -> Totals:
    """The totals, less any verdict of the first release's rule. Those lack `set_verdict` until ranked again."""
    return totals if "set_verdict" in totals else totals | withheld("It is being scored again.")


def _frozen(publication: Publication) -> Baseline:
    """The baseline's file, parsed. If it does not say whether its cases were given, the study is asked."""
    frozen, study = Baseline.parse(publication.content, "The baseline"), publication.study
    if "cases_known" in frozen.document:
        return frozen
    case_of = dict(study.stimuli.values_list("id", "case"))
    cases = [case_of.get(frame, "") for frame, _ in publication.masks]
    present = FrameSet.build(frozen.frames.lesions.tolist(), cases, study.independent_frames)
    known = present.cases_known and np.array_equal(present.case, frozen.frames.case)
    return replace(frozen, frames=replace(frozen.frames, cases_known=known))


def refresh_summary(publication: Publication) -> None:
    """Work out the groups' intervals again from the baseline's file."""
    frozen = _frozen(publication)
    for group in publication.summary["groups"]:
        group |= group_summary(frozen.frames, frozen.groups[group["name"]], frozen.seconds.get(group["name"]))
    Publication.objects.filter(id=publication.id).update(summary=publication.summary)


class BaselineScorer:
    """Scores submissions against one published baseline."""

    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._frozen = _frozen(publication)
        self._column_of = {frame: column for column, (frame, _) in enumerate(publication.masks)}
        self._reference = ReferenceGroup.of(self._frozen)

    def totals(self, submission: ModelRun) -> Totals:
        """The keys to update in a submission's totals. If it cannot be scored, they only withhold the verdict."""
        number = self._publication.number
        if not self._frames_given_to(submission).issuperset(self._column_of):
            return withheld(
                f"Baseline {number} has {self._frozen.frames.noun}s that this model was not given."
            )
        try:
            counts, more = self._score(submission)
        except MaskMissingError:
            return withheld(
                f"A mask of baseline {number} is no longer stored. The next baseline will give one."
            )
        comparison = self._reference.compare(submission.name, counts)
        totals = {"baseline": number, **comparison.metrics, **more}
        # A difference from a small group would give that group's mean away.
        if len(self._reference.readers.tp) < MIN_PUBLIC_GROUP:
            return totals | withheld("The reference group has too few readers.")
        return totals | {
            "set_verdict": comparison.verdict.set_verdict,
            "verdict": comparison.verdict.verdict,
            "cases_needed": comparison.verdict.cases_needed,
            "sentence": comparison.sentence,
            "differences": {name: asdict(comparison.verdict.differences[name]) for name in DECIDING},
            "withheld": None,
        }

    def _score(self, submission: ModelRun) -> tuple[Counts, Totals]:
        """Its counts, and the totals that do not follow from them."""
        frames = self._frozen.frames
        if not submission.on_clips:
            return score_run(submission, frames, self._column_of, self._labels).counts, {}
        match = partial(match_clip_points, frames, self._tracks, reach=0)
        scores = score_clip_run(submission, frames, self._column_of, match)
        lesions = [
            one for clip in np.flatnonzero(frames.lesions).tolist() for one in self._tracks(clip).lesions()
        ]
        found = reactions(frames, lesions, scores.points, scores.matches, scores.counts)
        return scores.counts, mean_reaction(found.seconds)

    def _tracks(self, column: int) -> Tracks:
        """A clip's truth as published."""
        if not default_storage.exists(name := self._publication.masks[column][1]):
            raise MaskMissingError
        return decode_tracks(storage.read(name))

    def _frames_given_to(self, submission: ModelRun) -> set[int]:
        earlier = Publication.objects.filter(study=self._publication.study_id).values_list("masks", flat=True)
        if number := (submission.totals or {}).get("submitted_to"):
            masks = earlier.get(number=number)
        else:  # The first release did not record it.
            masks = earlier.filter(published_at__lte=submission.created_at).last() or earlier[0]
        return {frame for frame, _ in masks}

    def _labels(self, column: int) -> NDArray[np.integer]:
        """A frame's lesion labels as published.

        The first release's backups left out replaced masks, so the present one stands in if it is the same.
        """
        frame, name = self._publication.masks[column]
        if default_storage.exists(name):
            return decode_labels(storage.read(name))
        present = (
            self._publication.study.stimuli.filter(id=frame)
            .values_list("reference__labels", flat=True)
            .first()
        )
        if present and default_storage.exists(present):
            labels, then = decode_labels(storage.read(present)), self._frozen.document["frames"][column]
            if (fingerprints.of_mask(labels), labels.max()) == (then["mask"], then["lesions"]):
                return labels
        raise MaskMissingError
