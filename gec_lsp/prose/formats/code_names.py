"""Which programming language an editor's id or a file's name means. No lexer is loaded for it."""

import re
from fnmatch import translate
from functools import cache
from pathlib import PurePath

from pygments.lexers import get_all_lexers

# Pygments also knows documents, data, logs and the output of tools.
_NOT_CODE = re.compile(
    r"""
    bibtex|console|diff|dpatch|wdiff|email|groff|hexdump|html|http|irc|json.*(?<!net)|kmsg|ldif
  | markdown|mime|numba_ir|org|output|pem|postscript|pot|py2?tb|pypylog|rd|registry|restructuredtext
  | scdoc|sgf|snbt|srcinfo|tap|tex|text|tid|todotxt|typst|usd|wowtoc|xml|zone|brainfuck|befunge|asc
  | gcode|sqlite3|erl|pycon|rbcon|rconsole|.*-(?:console|repl|session|explain)
  | .*objdump.*|literate-.*
    """,
    re.VERBOSE,
)
_LEXERS = [
    (aliases, patterns)
    for _, aliases, patterns, _ in get_all_lexers(plugins=False)
    if aliases and patterns and not _NOT_CODE.fullmatch(aliases[0])
]
LANGUAGES = tuple(sorted(aliases[0] for aliases, _ in _LEXERS))

# Editors' ids that are not among Pygments' aliases.
_IDS = {
    "bash": "shellscript shell-script dotenv",
    "batch": "dosbatch",
    "clojure": "clojurec",
    "coq": "rocq",
    "cpp": "c++ cpp-objc",
    "csharp": "c-sharp",
    "cuda": "cuda-cpp",
    "emacs-lisp": "lisp-interaction",
    "fortran": "f90 fortranfreeform",
    "ini": "conf",
    "javascript": "js2 flow",
    "jsx": "javascriptreact javascript.jsx js-jsx rjsx",
    "make": "makefile-gmake",
    "objective-c++": "objective-cpp objcpp",
    "ocaml": "tuareg ocaml.interface ocaml-interface",
    "perl": "cperl",
    "pug": "jade",
    "splus": "ess-r",
    "terraform": "terraform-vars",
    "toml": "conf-toml",
    "tsx": "typescriptreact typescript.tsx",
    "vb.net": "vb",
    "vue": "svelte",
    "yaml": "dockercompose yaml.docker-compose github-actions-workflow ansible",
}
# Suffixes that several lexers claim, or none.
_SUFFIXES = {
    "c": ".h",
    "cpp": ".hh",
    "coq": ".v",
    "fsharp": ".fs",
    "gas": ".s .S",
    "gdscript": ".gd",
    "gherkin": ".feature",
    "lean4": ".lean",
    "objective-c": ".m",
    "objective-c++": ".mm",
    "perl": ".pl .pm .t",
    "prolog": ".prolog",
    "sql": ".sql",
    "typescript": ".mts .cts",
    "vue": ".svelte",
}
# More often data, a binary or a build's product than the language that claims them.
_NOT_SOURCE = set(
    """.aes .ans .art .arw .aux .bc .cdf .cpl .def .dot .idx .inc .inf .kal .max .mo .mod .nb .nc .p
    .pc .plt .pro .ptx .run .sig .st .tpl .x .xbm .xpm""".split()
)

_BY_ID = {
    **{alias: aliases[0] for aliases, _ in _LEXERS for alias in aliases},
    **{alias: language for language, ids in _IDS.items() for alias in ids.split()},
    # The id that editors give V, which Pygments does not know, is its alias for Verilog.
    "v": None,
}
_PLAIN_SUFFIX = re.compile(r"\*\.[^.*\[]+")
_BY_SUFFIX = {
    **{
        pattern[1:]: aliases[0]
        for aliases, patterns in reversed(_LEXERS)
        for pattern in patterns
        if _PLAIN_SUFFIX.fullmatch(pattern) and pattern[1:] not in _NOT_SOURCE
    },
    **{x: language for language, suffixes in _SUFFIXES.items() for x in suffixes.split()},
}


def by_id(language_id: str) -> str | None:
    return _BY_ID.get(language_id)


def by_file_name(name: str) -> str | None:
    suffix = PurePath(name).suffix
    if suffix.lower() in (".md", ".html", ".htm", ".xhtml", ".rst", ".tex"):
        return None
    by_pattern = (language for pattern, language in _patterns() if pattern.match(name))
    return _BY_SUFFIX.get(suffix) or next(by_pattern, None)


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """It returns the patterns of whole file names, such as `Makefile`, with their languages."""
    return [
        (re.compile("|".join(map(translate, names))), aliases[0])
        for aliases, patterns in _LEXERS
        if (names := [x for x in patterns if not _PLAIN_SUFFIX.fullmatch(x) and "[" not in x])
    ]
