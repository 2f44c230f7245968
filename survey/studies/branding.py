"""A study's logo and the name of its institution."""

from survey.studies import audit, storage
from survey.studies.lifecycle import require_editable
from survey.studies.logos import suffix_of
from survey.studies.models import Study

FOLDER = "logos"


def store_logo(logo: bytes, store: storage.Store) -> str:
    """The name of the stored file, or "" for no logo."""
    return store(logo, suffix_of(logo)) if logo else ""


def set_branding(study: Study, institution: str | None, logo: bytes | None, actor: object) -> None:
    """Change a draft's. None leaves one as it is, and an empty value removes it."""
    changed = [name for name, new in {"institution": institution, "logo": logo}.items() if new is not None]
    with storage.storing(FOLDER) as store:
        file = store_logo(logo or b"", store)
        with audit.logged(study, actor, f"Changed: {', '.join(changed)}"):
            study = study.lock()
            require_editable(study)
            if logo is not None:
                storage.discard([study.logo.name])
            study.institution, study.logo = institution or "", file
            study.save(update_fields=changed)
