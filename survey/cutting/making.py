"""The worker's part: turning each waiting cut into a stimulus without truth."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.db.models import QuerySet

from scoring.errors import InputError
from scoring.files.clips.source_clip import SourceClip
from scoring.files.images import fingerprints
from scoring.files.images.opening import display_jpeg
from scoring.files.source_frames import SourceFrame
from scoring.video.procedures import cut_clip, part_of, pick_still
from survey.cutting.cuts import require_room, waiting
from survey.cutting.models import Cut, Procedure
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import enqueue
from survey.studies import blanking, importing, masks, pilot_runs, storage
from survey.studies.models import Stimulus


def cut_job(procedure_id: int) -> None:
    cuts = waiting(Cut.objects.filter(procedure=procedure_id)).order_by("id")
    if not cuts.exists() or not (procedure := Procedure.objects.filter(id=procedure_id).first()):
        return
    with storage.on_disk(procedure.video.name) as video:
        while cut := cuts.first():
            cut.procedure = procedure
            try:
                with TemporaryDirectory(prefix="polypspot-") as scratch, storage.storing("frames") as store:
                    source = at_low_priority(_read, cut, video, Path(scratch, "clip.mp4"))
                    _add(cut, importing.new_frame(procedure.study, source, store))
            except InputError as error:
                cuts.filter(id=cut.id).update(error=str(error))


def _read(cut: Cut, video: Path, target: Path) -> SourceFrame | SourceClip:
    procedure, name = cut.procedure, "The video"
    if cut.last is None:
        image = pick_still(video, name, procedure.landmarks, cut.first)
        jpeg, fingerprint = display_jpeg(image), fingerprints.of_frame(image)
        return SourceFrame(cut.name, image.width, image.height, jpeg, None, "", "", {}, [], fingerprint)
    timing = part_of(procedure.timing, cut.first, cut.last)
    made = cut_clip(video, target, name, procedure.landmarks, cut.first, timing)
    return SourceClip(cut.name, made.size, timing, target, made.jpeg, made.fingerprint, None)


@transaction.atomic
def _add(cut: Cut, new: masks.NewFrame) -> None:
    study = cut.procedure.study.lock()
    row = waiting(Cut.objects.filter(id=cut.id))
    # Read again, since the case may have changed meanwhile.
    if (case := row.values_list("procedure__case", flat=True).first()) is None:
        raise InputError("It was removed meanwhile.")
    require_room(study, cut)
    siblings = study.stimuli.filter(cut__procedure=cut.procedure)
    new.stimulus.case = case
    new.stimulus.blanks = _shared_blanks(siblings if siblings.exists() else study.stimuli.all())
    # A pilot's order of frames would lack this one.
    pilot_runs.end(study)
    importing.add_frames(study, [new])
    row.update(stimulus=new.stimulus)
    if new.stimulus.blanks:
        enqueue(blanking.BLANK, study.id)


def _shared_blanks(stimuli: QuerySet[Stimulus]) -> list[list[float]]:
    """What was blanked on all the earlier ones is on this one too, and must not show again."""
    first, *others = list(stimuli.values_list("blanks", flat=True)) or [[]]
    return [box for box in first if all(box in blanks for blanks in others)]
