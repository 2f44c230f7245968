"""What the methods say of wording that changed while the study ran."""

from collections import Counter
from collections.abc import Iterator

from survey.results.models import Status
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import first_few, plural
from survey.studies.corrections import labels_of


def sentences(study: StudyAnalysis) -> Iterator[str]:
    """Nothing unless those who read here saw several versions."""
    seen: dict[int, set[int]] = {}
    for reading in (reading for one in study.conditions for reading in one.facts.readings):
        if reading.text_version and reading.last_text_version:
            seen.setdefault(reading.participant_id, set()).update(
                [reading.text_version, reading.last_text_version]
            )
    if len(versions := set().union(*seen.values())) < 2:
        return
    made = study.study.corrections.filter(version__gt=min(versions), version__lte=max(versions))
    changes = [change for one in made for change in one.changes]
    yield (
        f"The readers' pages were amended after the study opened ({plural(len(made), 'logged amendment')}, "
        f"to: {first_few(labels_of(changes))}); the {study.uses.noun}s, limits and coding of answers did not change."
    )
    if reworded := labels_of(change for change in changes if change.get("reworded")):
        yield (
            f"The change went beyond spelling in {first_few(reworded)}, and the researchers declared that it did "
            "not alter the meaning."
        )
    if analysed := [own for person, own in seen.items() if study.statuses[person] == Status.INCLUDED]:
        began = sorted(Counter(map(min, analysed)).items())
        each = ", ".join(f"{count} with version {version}" for version, count in began)
        mixed = sum(len(own) > 1 for own in analysed)
        later = f"; {mixed} of them also saw a later one" if mixed else ""
        yield f"Of the readers analysed, {each.replace(' with', ' began with', 1)}{later}."
