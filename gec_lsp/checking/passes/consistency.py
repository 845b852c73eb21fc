"""Where a document writes one thing in two ways, the rarer gets a finding."""

from collections.abc import Callable, Iterator

from gec_lsp.checking.passes import joining, names, variants
from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import LIKELY
from gec_lsp.checking.passes.usage import Outlier, Usage
from gec_lsp.core.codes import CONSISTENCY
from gec_lsp.core.edit import Edit

# By the last part of their code.
COMPARISONS: dict[str, Callable[[Usage], Iterator[Outlier]]] = {
    "name": names.slips,
    "capitals": names.capitals,
    "dialect": variants.dialects,
    "variant": variants.chinese,
    "joining": joining.outliers,
}
_MESSAGES = (
    "This document mostly writes ‘{right}’ ({count} times), not ‘{wrong}’.",
    "本文多写作“{right}”（{count} 处），而不是“{wrong}”。",
)


def finds(name: str, prose: Prose) -> Iterator[Found]:
    """Yields the findings of one of the comparisons."""
    if name == "dialect" and prose.settings.dialect != "either":
        return  # The setting decides.
    sentences = prose.own_sentences
    for use, fix, example, count, _ in COMPARISONS[name](prose.usage):
        sentence = sentences[use.number]
        language = prose.language_of(sentence)
        if not language or use.text in prose.replacements:
            continue
        if name in ("name", "joining") and use.text.isalpha() and prose.terms.is_in_code(use.text):
            continue
        english, chinese = (
            x.format(right=example.text, wrong=use.text, count=count) for x in _MESSAGES
        )
        chinese *= language == "zh"
        edit = Edit(*use.span, (fix,), CONSISTENCY + name, english, LIKELY, chinese)
        yield Found(sentence, edit, sentences[example.number].source_span(example.span))
