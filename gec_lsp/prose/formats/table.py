"""The table of formats. A new one is a module with `passages` or `parts`, and a row here."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from gec_lsp.prose.encoded import in_file
from gec_lsp.prose.formats import code_names
from gec_lsp.prose.options import NO_OPTIONS, Options
from gec_lsp.prose.passage import Part, Passage
from gec_lsp.prose.sentences import sentences_of
from gec_lsp.prose.skipping import without_matches
from gec_lsp.prose.structure import same_opening, same_structure


class _Document(NamedTuple):
    module: str  # Imported when first needed.
    language_ids: str
    suffixes: str
    takes_options: bool = False  # Whether `passages` has the project's as a second argument.
    has_parts: bool = False  # Whether the module has `parts`, in other formats, for `passages`.


_DOCUMENTS = {
    "plaintext": _Document("plain", "plaintext text txt", ".txt .text"),
    "markdown": _Document(
        "markdown",
        "markdown gfm md myst pandoc quarto qmd rmd rmarkdown poly-markdown+r poly-quarto",
        ".md .markdown .mdown .mkd .myst .qmd .rmd",
    ),
    "latex": _Document("latex", "latex tex plaintex plain-tex", ".tex .ltx .latex", True),
    "restructuredtext": _Document("rst", "restructuredtext rst", ".rst .rest"),
    "html": _Document(
        "html", "html xhtml mhtml htmldjango django-html jinja-html", ".html .htm .xhtml"
    ),
    "typst": _Document("typst", "typst", ".typ"),
    "gitcommit": _Document("commit", "gitcommit git-commit scminput jjdescription", ".gitmessage"),
    "mdx": _Document("mdx", "mdx markdown.mdx", ".mdx"),
    "asciidoc": _Document("asciidoc", "asciidoc adoc asciidoctor", ".adoc .asciidoc"),
    "org": _Document("org", "org", ".org .org_archive"),
    "jupyter": _Document("jupyter", "jupyter ipynb", ".ipynb", has_parts=True),
    "mail": _Document(
        "mail",
        "mail email eml message mu4e-compose notmuch-message mh-letter",
        ".eml",
        has_parts=True,
    ),
    "gettext": _Document("gettext", "gettext po pot", ".po .pot"),
    "openapi": _Document("openapi", "openapi", "", has_parts=True),
}
# The modules that find prose among the data of a format.
METADATA = {
    **dict.fromkeys(["asciidoc", "html", "markdown", "mdx"], "front_matter"),
    **dict.fromkeys(["openapi", "yaml"], "openapi"),
}
_API = re.compile(r'"(?:openapi"\s*+:\s*+"3\.|swagger"\s*+:\s*+"2\.0")')
_BY_ID = {x: name for name, row in _DOCUMENTS.items() for x in row.language_ids.split()}
_BY_SUFFIX = {x: name for name, row in _DOCUMENTS.items() for x in row.suffixes.split()}
_TAKEN_FOR = {
    "plaintext": ("gitcommit", "typst", "mdx", "asciidoc", "org", "jupyter", "mail", "gettext"),
    "markdown": ("mdx",),
}
_COMMIT_FILES = {"COMMIT_EDITMSG", "MERGE_MSG", "SQUASH_MSG", "TAG_EDITMSG", ".gitmessage"}
# The drafts of mutt and NeoMutt.
_MAIL_FILE = re.compile(r"(?:neo)?mutt-.+-\d+-\d+-\w+")
# Programs write these, whatever their suffix says.
_GENERATED = re.compile(
    r"[.-]min\.\w+$|[.-]lock(?:\.\w+)?$|^(?:requirements|constraints)\b.*\.txt$"
)

# The format of source code is named after its language.
FORMATS = (*_DOCUMENTS, *code_names.LANGUAGES)
# For messages and help, where the whole list is too long.
FORMAT_NAMES = f"{', '.join(_DOCUMENTS)}, or a programming language, such as python"

# An editor may hold half of a surrogate pair, which no encoding can carry to a parser.
_SURROGATE = re.compile("[\ud800-\udfff]")
# What the formats never see: a byte-order mark, and the second half of a CRLF.
_DROPPED = re.compile("\\A\ufeff|(?<=\r)\n")


def format_of(name: str, language_id: str = "", text: Callable[[], str] = str) -> str | None:
    """It returns a format by language id, else by file name. Only JSON is told by its `text`."""
    language_id = language_id.lower()
    by_id = _BY_ID.get(language_id) or code_names.by_id(language_id)
    by_name = _by_name(PurePath(name))
    # An editor with no mode for a format calls it plain text. Helix calls MDX Markdown.
    if by_name in _TAKEN_FOR.get(by_id or "", ()):
        return by_name
    if not (by_id or by_name) and (language_id in ("json", "jsonc") or name.endswith(".json")):
        return "openapi" if _API.search(text()) else None
    return by_id or by_name


def _by_name(path: PurePath) -> str | None:
    if path.name in _COMMIT_FILES:
        return "gitcommit"
    if _MAIL_FILE.fullmatch(path.name):
        return "mail"
    if _GENERATED.search(path.name):
        return None
    return code_names.by_file_name(path.name) or _BY_SUFFIX.get(path.suffix.lower())


def sentences(source: str, format: str, options: Options = NO_OPTIONS) -> list[Passage]:
    """It returns the sentences in order of their starts. A footnote may lie inside another."""
    row, parts = _DOCUMENTS.get(format), list[Part]()
    if module := METADATA.get(format):
        parts = import_module(f"{__package__}.{module}").parts(source, options.skip_patterns)
    elif row and row.has_parts:
        parts = import_module(f"{__package__}.{row.module}").parts(source)
    found = [
        in_file(x, part) for part in parts for x in _read(part.content.text, part.format, options)
    ]
    if not (row and row.has_parts):
        found += _outside(parts, _read(source, format, options))
    return sorted(found, key=lambda sentence: sentence.starts[0])


def _outside(parts: list[Part], found: list[Passage]) -> list[Passage]:
    """It returns the sentences that lie in no part, so that nothing is read twice."""
    starts, ends = [x.content.starts[0] for x in parts], [x.content.ends[-1] for x in parts]
    return [x for x in found if bisect_right(ends, x.starts[0]) == bisect_left(starts, x.ends[-1])]


def _passages(format: str, options: Options, text: str) -> list[Passage]:
    text = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)
    if row := _DOCUMENTS.get(format):
        read = import_module(f"{__package__}.{row.module}").passages
        return list(read(text, options) if row.takes_options else read(text))
    return list(import_module(f"{__package__}.code").passages(text, format))


def _read(source: str, format: str, options: Options) -> list[Passage]:
    text = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", _DROPPED.sub("", source)).replace("\r", "\n")
    guard = same_structure(partial(_passages, format, options))
    passages = [
        x.guarded(same_opening if x.in_grid else guard) for x in _passages(format, options, text)
    ]
    passages = without_matches(text, passages, options.skip_patterns)
    found = list(sentences_of(text, passages, options.words))
    if len(text) < len(source):
        dropped = {match.start() for match in _DROPPED.finditer(source)}
        place = [offset for offset in range(len(source) + 1) if offset not in dropped]
        found = [
            replace(x, starts=[place[i] for i in x.starts], ends=[place[i] for i in x.ends])
            for x in found
        ]
    return sorted(found, key=lambda sentence: sentence.starts[0])
