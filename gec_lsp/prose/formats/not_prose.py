"""Lines of a comment that are not for a reader: code, directives to tools, and legal notices."""

import re

_DIRECTIVE = re.compile(
    r"""
    (?:type|pylint|pyright|mypy|ruff|flake8|fmt|isort|yapf|pragma|cython|distutils|vim?|ex|rubocop
      |(?:en)?coding|frozen_string_literal|typed|go|lint|swiftlint|phpcs|c[sS]pell|codespell|luacheck
      |spell-checker|tslint|yaml-language-server|renovate|clang-tidy|ktlint|noinspection|nolint)[:=]
  | (?:noqa|nosec|NOLINT|NOSONAR|nolint|eslint-|eslint\ \S+:|jshint|jslint|shellcheck\ \w+=
      |prettier-ignore|biome-ignore|deno-lint|stylelint-|clang-format\ o|(?:istanbul|c8|v8)\ ignore
      |noinspection|yamllint|hadolint|\+build|\#?(?:end)?region\b|LCOV_|sourceMappingURL|-\*-|!/
      |@(?:ts-|flow|jsx|phpstan|psalm|__PURE__|generated)|\#\#\#autoload|\$Id|<reference\ |%%
      |\#\ ?[A-Z_]{4,}\ .*\#$)
    """,
    re.VERBOSE,
)
_TRAILING_DIRECTIVE = re.compile(r"(?<=\s)(?:\#|//)\s?(?=\S)|-\*-|\bnoqa\b")

_NOTICE = re.compile(
    r"""
    SPDX-|\bcopyright:?\s*(?:\(c\)|©|\d{4})|^\W*copyright\ (?-i:[A-Z])
  | all\ rights\ reserved|©\ ?\d{4}
  | \b(?:licensed|released|distributed)\ (?:to|under)\b.{0,80}\blicen[sc]e|@licen[sc]e
  | permission\ is\ hereby|is\ free\ software|general\ public\ licen[sc]e|redistribution\ and\ use
  | source\ code\ (?:form\ )?is\ (?:governed|subject|licensed)|版权所有
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LEGAL = re.compile(
    r"licen[sc]|copyright|warrant|redistribut|permission|liab[il]|endorse|this software|许可",
    re.IGNORECASE,
)

_QUOTED = re.compile(
    r"`++[^`]*+`++|\{@[^{}]*\}|<(code|c|tt)>[^<]*</\1>"
    r"|\]\([^()]*\)|https?://\S+|</?\w+ [^<>]*>"
)
_NAME = r"[\w$@.\[\]*&:>'\"-]++"
# These are code even among small words, which `a` and `is` are in code too.
_SURELY_CODE = re.compile(
    rf"""
    (?:(?:let|var|const)\ )?{_NAME}\ [-+*/:]?=\ .*(?<!\.)$ | assert\ .*[=<>(] | return\ .{{0,20}};$
  | (?:for|if|while)\ [^:]{{1,40}}:\ {_NAME}\(.*\)$
  | (?:(?:static|extern|inline|public|private|void|int|char|bool)\ )+{_NAME}\(
    """,
    re.VERBOSE,
)
_CODE = re.compile(
    rf"""
    (?:\$|>>>|\.\.\.|iex>|julia>)(?:\s|$) | [)\]}}][\s)\]}};,]*+$ | [{{}}](?:\s|$)
  | (?:{_NAME},?\ ){{0,3}}{_NAME}\ ?(?:[-+*/|&:%^?]?=|<-|<<)(?!=)           # an assignment
  | (?:(?:await|new|return|raise|throw|yield|assert|defer|go|del)\ )*
    {_NAME}!?\((?!s\))(?:.*[)(,;{{]$|[^)]*$)                               # a call
  | \#?\ ?(?:include\ ?[<"]|define\ [A-Z_]|ifn?def\ |endif\b|undef\ |pragma\ ) | \#\[
  | (?:import|using|package|use|require)\ [\w.:*"'/-]+(?:,\ [\w.]+)*(?:\ as\ \w+)?;?$
  | from\ [\w.]+\ import\  | import\ .*\ from\ ['"]
  | (?:(?:pub|async|export|static|public|private|local)\ )*(?:def|fn|func|function|sub)\ [\w.:]*[(<]
  | (?:class|struct|enum|interface)\ \w+(?:\(.*\))?:$
  | (?:if|elif|while|with|except)\ (?:not\ )?
    (?:\S+|.*[=<>(\[_].*|\S+\ (?:is|in|and|or|as)\ .{{1,20}}):$
  | for\ [\w, ()]{{1,40}}\ in\ \S+:$ | (?:if|for|while|switch)\ ?\(.*\)$
  | (?:else|try|finally|except):?$ | (?:return|pass|break|continue|end|fi|done)(?:\ \S+)?$
  | (?:if|elif|while|for)\ .*(?:[=<>(\[;$].*)\b(?:then|do)$
  | (?:echo|print|puts|export|set|cd|rm|sudo|RUN)\ [-"'$/A-Z]
  | (?:SELECT|INSERT|UPDATE|FROM|WHERE)\s
  | ["'][^"']*["']\s*+(?::|,?$) | [a-z][\w.-]*:(?:\ \S+)?$ | \([\w-]+\ .*[()'"].*\)$
  | (?:pip|npm|npx|cargo|git|apt|apt-get|docker|brew)\ (?:install|run|add|clone|build|-)
    """,
    re.VERBOSE,
)
_CODE_END = re.compile(r"(?:[{(\[]|=>|&&|\|\||\s\\|[)\]\d\"'];)$")
_WORD = re.compile(r"[(\"'“‘*_\[]*[^\W\d_]+(?:[-'’/][^\W_]+)*[)\"'”’*_\].,;:!?]*")
_OPERATOR = re.compile(r"[=<>{}|&^~\\]|\w[(\[]|\+\+|::")
_SMALL_WORD = re.compile(
    r"\b(?:an?|the|of|to|is|are|be|we|that|which|when|by|was|has)\ (?=[^\W\d]|`)"
    r"|[^\x00-\u2fff]{2,6}",
    re.IGNORECASE,
)
_STRING = re.compile(r"\"[^\"]*\"|(?<!\w)'[^']*'|(?<=[\s;])(?://|#|/\*) .*")
# No line of prose is told from code by what comes after this many characters.
_ENOUGH = 300


def is_directive(line: str) -> bool:
    return bool(_DIRECTIVE.match(line))


def before_directive(line: str) -> int:
    """It returns the length of the line without a directive that follows its prose."""
    marks = _TRAILING_DIRECTIVE.finditer(line)
    return next(
        (x.start() for x in marks if _DIRECTIVE.match(line, x.end()) or x[0][0] in "-n"), len(line)
    )


def is_notice(text: str) -> bool:
    return bool(_NOTICE.search(text))


def is_legal(paragraph: str) -> bool:
    """It returns whether a paragraph belongs to a notice, in a comment that holds one."""
    return is_notice(paragraph) or bool(_LEGAL.search(paragraph))


def is_code(line: str) -> bool:
    line = _QUOTED.sub("x", line[:_ENOUGH])
    bare = _STRING.sub('""', line).rstrip()
    small_words = len(_SMALL_WORD.findall(bare))
    if _SURELY_CODE.match(bare):
        return True
    if small_words >= 2:
        return False
    if _CODE.match(bare) or (_CODE_END.search(bare) and not small_words):
        return True
    tokens = bare.split()
    words = sum(bool(_WORD.fullmatch(token)) for token in tokens)
    if bare.endswith(";") and not small_words and (len(tokens) <= 4 or words < len(tokens)):
        return True
    return not small_words and words * 2 <= len(tokens) and bool(_OPERATOR.search(bare))
