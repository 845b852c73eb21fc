"""What each stand-in stands for: as its format says, or else as its markup suggests."""

import re
from dataclasses import replace

from gec_lsp.core.stand_ins import Kind, StandIn
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.passage import Passage

UNKNOWN = StandIn("name", "")
REFERENCE = StandIn("reference", "")

# The first that matches decides. Its last group to match is the text, and any letters that touch
# the markup go with that, as in `Node`s. What none matches is bare code, such as a path.
_FORMS: tuple[tuple[Kind, str], ...] = (
    (
        "formula",
        r"""\$\$(.*)\$\$ | \$`(.*)`\$ | \$(.*)\$ | \\\\?[(\[](.*?)\\\\?[)\]]
        | \\begin\ ?\{[^{}]*+\}(.*)\\end\ ?\{[^{}]*+\} | \\ensuremath\{(.*)\}
        | (?::math:|\{math\})`(.*)` | (?:stem|latexmath|asciimath):\w*\[(.*)\]
        | <math\b[^<>]*+>(.*)</math> | (\w*+[_^]\{.*\})""",
    ),
    (
        "name",
        r"""(?:cite[ta]\w*:|\[cite/[ta]|[:{]cite:t|\\(?:[cC]ite(?:t|author)|[tT]extcite)\b).*""",
    ),
    (
        "reference",
        r"""(?:[:{](?:numref|eq|\w*cite\b[\w:]*)[:}]` | \\?@ref\( | \((?:ref|\\?\#eq):
        | \\(?!href)[A-Za-z]*(?:ref|cite[a-z]*)\*?[\[{] | \[(?:[^][@]*\s)?-?@ | \[cite[:/] | \[\^
        | \[\d[\d,\ –-]*\] | [a-z]*(?:ref|cite[a-z]*):(?!:) | <<).* | \[[^][]*+\]_""",
    ),
    (
        "code",
        r"""\{@(?:link|linkplain|linkcode|code|literal|value|see)\s++\#?([^\s{}|]*+)[^{}]*+\}
        | <(?:see|paramref|typeparamref)\b[^<>"]*+"(?:\w:)?([^"]*+)".*> | [@\\][pac]\ (\w+)
        | \[`([^`]*+)`\](?:\[[^][]*+\]|\([^()]*+\))? | \[([\w.:*]++)\] | <([a-z]++:[^<>\s]*+)>
        | <(?:code|c|tt|kbd|samp|var)\b[^<>]*+>(.*)</\w+> | (?:kbd|btn|pass):\w*\[(.*)\]
        | \\(?:texttt|code|url|path|nolinkurl|[a-z]*inline)(?:\[[^][]*+\])?(?:\{\w*+\})?\{(.*)\}
        | \\(?:[vV]erb\*?|[a-z]*inline|path|url)(?:\[[^][]*+\])?(?:\{\w*+\})?[^\w\s{](.*)[^\w\s}]
        | \{\s*+\\tt(?:family)?\b(.*)\} | src_[^{}]*+\{(.*)\} | [A-Z]<(.*)>""",
    ),
    (
        "name",
        r"""[:{](?:ref|doc|term|abbr|guilabel|menuselection)[:}]`([^`<(]*+)[^`]*+`
        | `([^`<]*+)[^`]*+`__? | \[\[(?:[^][|]*+\|)?([^][]*+)\]\] | \[([^][]*+)\](?:\[.*\]|\(.*\))?
        | (?:\{.*\} | !\[.* | <.*> | \|.*\| | &\#?\w+; | \\[A-Za-z]+[\[{].* | -?@[\w{].*
          | (?:image|icon):.* | %(?:\(\w+\)|\d\$)?[-\#\d.]*+[a-z])""",
    ),
    (
        "code",
        r"""(?::[\w:.+-]+:|\{[\w:.+-]+\})?`++(?:~(?:\w+\.)*|!)?(.*?)(?:\ <[^<>`]*+>)?[`']++
        | =(.*)= | ~(.*)~ | \++(.+?)\++ | "(.*)" | '(.*)'""",
    ),
)
_PATTERNS = [
    (kind, re.compile(rf"(?:{form})(?=[A-Za-z0-9]*+\Z)", re.VERBOSE | re.DOTALL))
    for kind, form in _FORMS
]
# MyST's role is left out of the sentence before its target becomes a stand-in.
_ROLE = re.compile(r"\{[\w:.+-]{1,30}\}\Z")
_LETTERS = re.compile(r"[A-Za-z0-9]*+(?=[`$]|<\w|\\\()")
_TAG_OR_ESCAPE = re.compile(r"</?(?:span|m[a-z]{1,4}|var|em|a|b|i)\b[^<>]*+>|\\(?=[_#%&$])")
# Only both ends of a longer stand-in are read.
_ENDS = 200


def meaning(markup: str) -> StandIn:
    """It returns what a piece of markup stands for, in whichever format."""
    if len(markup) > 2 * _ENDS:
        markup = markup[:_ENDS] + markup[-_ENDS:]
    if markup.startswith(STAND_IN) or (len(markup) == 1 and not markup.isalnum()):
        return UNKNOWN
    start = letters.end() if (letters := _LETTERS.match(markup)) else 0
    for kind, pattern in _PATTERNS:
        if match := pattern.match(markup, start):
            if not match.lastindex:
                return StandIn(kind, "")
            text = _TAG_OR_ESCAPE.sub("", match[match.lastindex]).strip()
            return StandIn(kind, markup[:start] + text + markup[match.end() :])
    return StandIn("code", markup)


def with_meanings(source: str, sentence: Passage) -> Passage:
    """It returns the sentence, with what each of its stand-ins stands for."""
    found = []
    for stand_in in re.finditer(STAND_IN, sentence.text):
        start, end = sentence.starts[stand_in.start()], sentence.ends[stand_in.start()]
        # A stand-in may have taken in others that touched it.
        description = next(filter(None, map(sentence.meanings.get, range(start, end))), None)
        if source[start] == "`" and (role := _ROLE.search(source, max(0, start - 32), start)):
            start = role.start()
        found.append(description or meaning(source[start:end]))
    return replace(sentence, stand_ins=tuple(found)) if found else sentence
