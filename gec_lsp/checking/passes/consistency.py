"""Where a document writes one thing in two ways, the rarer gets a finding."""

from collections.abc import Callable, Iterator

from gec_lsp.checking.passes import compounds, names, variants
from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import LIKELY
from gec_lsp.checking.passes.usage import Outlier, Usage, Use
from gec_lsp.core.codes import CONSISTENCY
from gec_lsp.core.edit import Edit
from gec_lsp.prose.normalisation import is_word

# By the last part of their code.
COMPARISONS: dict[str, Callable[[Usage], Iterator[Outlier]]] = {
    "name": names.typos,
    "capitals": names.capitals,
    "dialect": variants.dialects,
    "variant": variants.chinese,
    "joining": compounds.outliers,
}
# These begin ordinary words that the dictionary lacks, such as `filesystem` and `userspace`.
_COMPOUNDING = tuple("back code data file front name non run time user web".split())
_MESSAGES = (
    "This document mostly writes ‘{right}’ ({count} times), not ‘{wrong}’.",
    "本文多写作“{right}”（{count} 处），而不是“{wrong}”。",
)


def _is_as_typed(prose: Prose, name: str, use: Use, example: Use) -> bool:
    """It returns whether one of the two forms is an identifier, a command or an option."""
    if name in ("name", "joining") and use.text.isalpha() and prose.terms.is_in_code(use.text):
        return True
    if name == "joining" and example.text.isalpha() and prose.terms.is_in_code(example.text):
        return not (is_word(example.text) or example.text.lower().startswith(_COMPOUNDING))
    if name not in ("capitals", "joining"):
        return False

    def is_set_off(x: Use) -> bool:
        """It returns whether it is in lowercase although it is bold, a link or at the start."""
        has_markup = all(map(prose.unquoted_sentences[x.number].has_markup_at, x.span))
        return x.text.islower() and (has_markup or x.span.start == 0)

    return is_set_off(use) or is_set_off(example)


def finds(name: str, prose: Prose) -> Iterator[Found]:
    """It yields the findings of one of the comparisons."""
    if name == "dialect" and prose.settings.dialect != "either":
        return  # The setting decides.
    sentences = prose.unquoted_sentences
    for use, fix, example, count, _ in COMPARISONS[name](prose.usage):
        sentence = sentences[use.number]
        language = prose.language_of(sentence)
        if not language or use.text in prose.replacements:
            continue
        if _is_as_typed(prose, name, use, example):
            continue
        english, chinese = (
            x.format(right=example.text, wrong=use.text, count=count) for x in _MESSAGES
        )
        chinese *= language == "zh"
        edit = Edit(*use.span, (fix,), CONSISTENCY + name, english, LIKELY, chinese)
        yield Found(sentence, edit, sentences[example.number].source_span(example.span))
