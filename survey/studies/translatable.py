"""Everything that a study's readers read before they finish, as entries to translate into one language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from survey.site.text import plural
from survey.studies.catalogues import Texts, by_key
from survey.studies.default_texts import default_texts
from survey.studies.languages import base_of, language_names
from survey.studies.models import DEFAULT_LANGUAGES, Study, Translation
from survey.studies.texts import has_default_title, main_language, own_texts, translated
from survey.studies.translations import translation_of
from survey.studies.used_words import used_words
from survey.studies.wording import MAX_WORDS, texts_of, worded


def digest(text: str) -> str:
    """Spreadsheets change white space, which does not count."""
    return sha256(" ".join(text.split()).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Entry:
    """`own` is the study's translation, which `write` stores, and `default` the one that is shipped."""

    key: str
    source: str
    own: str
    write: Callable[[str], None]
    limit: int
    default: str = ""
    is_long: bool = False
    takes_placeholders: bool = True
    # Entries that share this are choices of one question, so they must differ.
    among: str = ""

    @property
    def text(self) -> str:
        return (self.own or self.default).strip()

    def is_outdated(self, translation: Translation) -> bool:
        """Whether the original has changed since this very text was entered for it."""
        source, text = translation.sources.get(self.key, ("", ""))
        return text == digest(self.text) and digest(self.source) not in (source, text)


def _put(words: dict[str, str], name: str, text: str) -> None:
    if text:
        words[name] = text
    else:
        words.pop(name, None)


def product_entries(translation: Translation, path: str, texts_in: Callable[[str], Texts]) -> Iterator[Entry]:
    """Once they are written, save `translation`."""
    words, code = translation.words, translation.code
    shipped = by_key(texts_in(code), path) if base_of(code) else {}
    for key, source in used_words(translation.study, texts_in("en"), path).items():
        write = partial(_put, words, key)
        yield Entry(key, source, words.get(key, ""), write, MAX_WORDS, shipped.get(key, ""), "\n" in source)


def _write_text(study: Study, code: str, name: str, text: str) -> None:
    _put(study.texts.setdefault(code, {}), name, text)
    if name == "title" and text and code == main_language(study):
        study.title = text
    study.save(update_fields=["title", "texts"])


def _texts(study: Study, code: str) -> Iterator[Entry]:
    main, own = main_language(study), study.texts.get(code, {})
    sources = own_texts(study, main)
    standard, shipped = (default_texts(study, study.condition, one)["study"] for one in (main, code))
    for name, (_, rows, limit) in texts_of(study).items():
        # The shipped words do not translate what the researcher has rewritten.
        applies = code == main or (base_of(code) and sources[name].strip() == standard[name].strip())
        default = shipped[name].strip() if applies else ""
        if name == "title" and base_of(code) and not has_default_title(study):
            default = study.title
        write = partial(_write_text, study, code, name)
        yield Entry(
            f"study.{name}", sources[name].strip(), own.get(name, ""), write, limit, default, bool(rows)
        )


def _labels(study: Study, code: str) -> Iterator[Entry]:
    main = main_language(study)
    for one in worded(study):
        # A diagnosis with no label is shown by its value.
        if source := translated(one.words, main) or one.value:
            yield Entry(
                one.key,
                source,
                one.words.get(code, ""),
                partial(one.write, code),
                one.limit,
                default=source if code == main else "",
                is_long=bool(one.rows),
                takes_placeholders=False,
                among=one.group,
            )


def reader_entries(translation: Translation) -> list[Entry]:
    study, code = translation.study, translation.code
    words = product_entries(translation, "reader", partial(default_texts, study, study.condition))
    return [*_texts(study, code), *_labels(study, code), *words]


def language_obstacles(study: Study) -> list[str]:
    """Why a draft cannot open: nobody is to consent to a page that is half translated, or says something else.

    English and Spanish are ticked unasked, so for them `offered_languages` is the rule.
    """
    found = []
    amended = set(study.translations.values_list("code", flat=True))
    for code, name in language_names(study).items():
        if code in DEFAULT_LANGUAGES and code not in amended:
            continue
        translation = translation_of(study, code)
        entries = reader_entries(translation)
        counts = {
            "to translate": 0 if code in DEFAULT_LANGUAGES else sum(not one.text for one in entries),
            "whose original has changed": sum(one.is_outdated(translation) for one in entries),
        }
        if faults := [f"{plural(count, 'phrase')} {what}" for what, count in counts.items() if count]:
            found.append(f"The language {name} has {' and '.join(faults)}. Finish it, or untick it.")
    return found
