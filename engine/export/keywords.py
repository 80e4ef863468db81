"""Which keywords name a place or a person, going by what the photo's own tags say of them."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from engine.files.metadata.tags import Tags, XmpValue, all_texts

# The last word of a field's key, in whichever schema or structure it lies.
_PLACE_FIELD = re.compile(
    r"(sub|shot)?location(name|code)?|city|(province)?state|country(name|code)?|worldregion|coverage"
    r"|ciadr(city|region|ctry|extadr)|gpsareainformation"
)
_PERSON_FIELD = re.compile(r"person(inimage|name|displayname)?|people")
_KEYWORD_FIELD = re.compile(r"(hierarchical)?subject|keywords|tagslist|lastkeyword(xmp|iptc)|catalogsets")
_REGION_NAME = re.compile(r"(.*\.Regions/.*:)Name")
_NOT_FACES = ("Pet", "Focus", "BarCode")
_COORDINATE = re.compile(r"geo:(lat|lon|long|alt)=", re.IGNORECASE)

# What catalogues and their users call these branches of a keyword tree.
_PLACE_BRANCH = re.compile(
    r"places?|locations?|where|geography|countr(y|ies)|cit(y|ies)|orte?|lieux?|lugar(es)?|ubicaci(ón|ones)"
    r"|luog(o|hi)|locais|plaatsen|locaties?|platser|steder|paikat|miejsca|místa|места|場所|地点|地點|장소"
)
_PERSON_BRANCH = re.compile(
    r"people|persons?|who|faces|names|personen|leute|menschen|personnes?|personas?|gente|persone|pessoas?"
    r"|mensen|personer|ihmiset|henkilöt|osoby|ludzie|lidé|люди|人物|人|사람|인물"
)


def public_keywords(keywords: Iterable[str], source: Tags, *, keep_location: bool) -> list[str]:
    """Without those that name a person or, unless it is kept, a place, at any level of a hierarchy."""
    keywords = [keyword.strip() for keyword in keywords]
    fields = list(_fields(source))
    paths = [*map(_levels, keywords), *_hierarchies(source, fields)]
    private = _marked(fields, paths, _PERSON_FIELD, _PERSON_BRANCH)
    private |= {_plain(name) for xmp in source.xmp_versions for name in _face_names(xmp)}
    if not keep_location:
        private |= _marked(fields, paths, _PLACE_FIELD, _PLACE_BRANCH)
        keywords = [keyword for keyword in keywords if not _COORDINATE.search(keyword)]
    private.discard("")
    return [keyword for keyword in keywords if keyword and private.isdisjoint(_readings(keyword))]


def _plain(text: str) -> str:
    """The same whatever the case, the spacing and the Unicode form."""
    # By way of upper case, and without the dot that it leaves, so that Turkish's two i's match too.
    folded = unicodedata.normalize("NFKD", text).upper().casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", "".join(c for c in folded if c.isprintable() and not c.isspace()))


def _levels(keyword: str) -> list[str]:
    return keyword.split("|" if "|" in keyword else "/")


def _readings(keyword: str) -> set[str]:
    """A name can hold a separator itself, as `Biel/Bienne` does, and some programs join a list into one."""
    levels = _levels(keyword)
    return set(map(_plain, (keyword, *levels, *re.split(r"[|/\\>;,]", keyword))))


def _marked(
    fields: list[tuple[str, str]], paths: list[list[str]], field: re.Pattern[str], branch: re.Pattern[str]
) -> set[str]:
    names = {_plain(text) for name, text in fields if field.fullmatch(name)}
    for path in paths:
        levels = list(map(_plain, path))
        top = next((at for at, level in enumerate(levels) if branch.fullmatch(level)), len(levels))
        names.update(levels[top + 1 :])
    return names


def _fields(source: Tags) -> Iterator[tuple[str, str]]:
    """Every text, with the last word of its key in lower case."""
    blocks: tuple[Mapping[str, XmpValue], ...] = (source.exif, source.iptc, *source.xmp_versions)
    for block in blocks:
        for key, value in block.items():
            name = re.split("[.:]", key)[-1].partition("[")[0].lower()
            yield from ((name, re.sub(r"^charset=\w+ ", "", text)) for text in all_texts(value))


def _hierarchies(source: Tags, fields: list[tuple[str, str]]) -> Iterator[list[str]]:
    """From every list of keywords, also those that an export does not carry."""
    yield from map(_levels, source.windows_text("XPKeywords").split(";"))
    for name, text in fields:
        if _KEYWORD_FIELD.fullmatch(name):
            yield _levels(text)
        elif name == "categories":
            yield from _acdsee_paths(text)
    for xmp in source.xmp_versions:
        yield from _mwg_paths(xmp)


def _acdsee_paths(tree: str) -> Iterator[list[str]]:
    """ACDSee nests `<Category>` elements in one text."""
    path: list[str] = []
    for closes, name in re.findall(r"<(/?)Category\b[^<>]*>([^<]*)", tree):
        path = path[:-1] if closes else [*path, html.unescape(name)]
        yield path


def _mwg_paths(xmp: Mapping[str, XmpValue]) -> Iterator[list[str]]:
    """The Metadata Working Group nests structures, each with a `Keyword` and its `Children`."""
    nodes = {key.rpartition("/")[0]: str(value) for key, value in xmp.items() if key.endswith(":Keyword")}
    for node in nodes:
        parents = accumulate(node.split("/"), "{}/{}".format)
        yield [nodes[parent] for parent in parents if parent in nodes]


def _face_names(xmp: Mapping[str, XmpValue]) -> Iterator[str]:
    for key, value in xmp.items():
        if (region := _REGION_NAME.fullmatch(key)) and xmp.get(f"{region[1]}Type") not in _NOT_FACES:
            yield from all_texts(value)
