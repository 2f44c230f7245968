"""Telling a group that people share, such as a centre, from something that names or finds a person."""

import re
import unicodedata

MAX_VALUE = 100


def _set(words: str) -> set[str]:
    return set(words.split())


# As `words_of` writes them.
GROUP_WORDS = _set(
    "centre center centro centres centers zentrum site hospital hopital ospedale clinic klinik institution "
    "institute organisation organization university unit department country pais pays paese land region city "
    "society cohort group arm"
)
NAME_WORDS = _set(
    "name names fullname firstname lastname surname forename initials nombre apellido apellidos nom prenom "
    "nome cognome apelido sobrenome vorname nachname"
)
ID_WORDS = _set("id ids identifier staffid userid username login orcid passport dni nif ssn npi gmc badge")
CONTACT_WORDS = _set(
    "email mail correo courriel phone telephone tel mobile cell fax whatsapp telefono movil telefon telefone "
    "address street postcode postal zip direccion adresse indirizzo morada ip linkedin twitter birth birthday dob"
)
TITLES = _set("dr dra dre doctor prof professor mr mrs ms miss sr sra mme dott herr frau")
STREET = re.compile(
    r"\b(street|st|road|rd|avenue|ave|lane|drive|calle|avenida|avda|plaza|rue|via|viale|rua)\b|strasse|weg\b"
)
WEB = re.compile(r"@|https?:|www\.|\w ?[(\[]at[)\]] ?\w", re.IGNORECASE)
# Seven digits, however they are grouped.
LONG_NUMBER = re.compile(r"(?:\d[ ()./-]{0,2}){7}")
RANGE = re.compile(r"\d{1,4}[01] ?- ?\d{1,4}[09]|(19|20)\d\d ?[-/] ?(19|20)\d\d")


def words_of(text: str) -> list[str]:
    """In lower case and without accents.

    >>> words_of("StaffID"), words_of("Teléfono_2")
    (['staff', 'id'], ['telefono', '2'])
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    plain = "".join(one for one in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(one))
    return re.findall(r"[^\W_]+", plain.casefold())


def names_a_group(heading: str) -> bool:
    return bool(GROUP_WORDS.intersection(words_of(heading)))


def heading_fault(heading: str) -> str:
    """Why what is called so may not join answers, or "". "Hospital name" and "Site ID" are of groups."""
    words = set(words_of(heading))
    if words & CONTACT_WORDS or WEB.search(heading):
        return "it is an address, a phone number or another personal detail"
    if names_a_group(heading):
        return ""
    return "it is a name" if words & NAME_WORDS else "it identifies a person" if words & ID_WORDS else ""


def value_fault(value: str) -> str:
    """The same for one of its values.

    >>> [value_fault(one) for one in ("Hospital 12 de Octubre", "Prof. Dr.", "1000-2000", "Dr Uno")]
    ['', '', '', 'it holds names']
    """
    if len(value) > MAX_VALUE:
        return f"it holds text of over {MAX_VALUE} characters"
    words = words_of(value)
    if WEB.search(value):
        return "it holds email or web addresses"
    if LONG_NUMBER.search(value) and not RANGE.fullmatch(value):
        return "it holds phone numbers, dates or other long numbers"
    if not names_a_group(value):
        if any(map(str.isdigit, value)) and STREET.search(" ".join(words)):
            return "it holds street addresses"
        if words and words[0] in TITLES and set(words) - TITLES - {"med"}:
            return "it holds names"
    return ""
