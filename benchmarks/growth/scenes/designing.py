"""A draft's texts, questions, languages, prompts and teaching, up to its opening."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from benchmarks.growth.walk import OF_A_STUDY, Walk, admin
from survey.staff.correction_forms import WordingForm
from survey.studies import questions


def designing(walk: Walk) -> None:
    draft = walk.copy()
    walk.post(admin(draft, "label/"), {"label": "Second wave"})
    walk.submit(admin(draft, "design/"), "languages")
    asked = {"name": "Notes", "kind": "text", "prompt_en": "Any notes?"}
    walk.submit(admin(draft, "design/questions/new/"), "kind", asked)
    last = questions.asked(draft).latest("id")
    walk.post(admin(draft, f"design/questions/{last.id}/rearrange/"), {"delete": ""})
    language, plain = admin(draft, "design/languages/es/"), Client(SERVER_NAME="localhost")
    plain.force_login(walk.root)
    sheet = SimpleUploadedFile("es.xlsx", plain.get(f"{language}sheet.xlsx").getvalue())
    walk.post(f"{language}upload/", {"file": sheet})
    walk.post(admin(draft, "design/languages/nl/remove/"))
    walk.ask(draft, f"{OF_A_STUDY}prompts/", f"{OF_A_STUDY}design/t")
    walk.post(admin(draft, "open/"))


def correcting_words(walk: Walk) -> None:
    page = walk.get(admin(walk.study, "design/correct/"))
    field = next(name for name in WordingForm(walk.study, None).fields if "title" in name)
    review = walk.submit(page, field, {field: "A corrected title"}, answers=200)
    walk.submit(review, "proposal", {"reason": "A typo"})
