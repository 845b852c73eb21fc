"""Which codes the settings ask for, and how sure a finding of each must be."""

from gec_lsp.config.settings import Settings
from gec_lsp.core.codes import (
    CHINESE_PUNCTUATION,
    CODES,
    CONSISTENCY,
    NOTICES,
    TERM,
    covered,
    covers,
)
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.languages import LANGUAGES, Language


def is_on(settings: Settings, code: str) -> bool:
    """It returns whether a code is reported. `select` never hides an unchecked sentence."""
    selected = not settings.select or code in NOTICES or covered(settings.select, code)
    return selected and not covered(settings.ignore, code)


def languages_to_check(settings: Settings) -> set[Language]:
    """It returns the languages that have a selected code, so that no other model starts."""
    codes = (x for x in CODES if not x.startswith((TERM, CONSISTENCY, CHINESE_PUNCTUATION)))
    chosen = {_language_of(x) for x in codes if covered(settings.select, x)}
    return {x for x in settings.languages if x in chosen or not settings.select}


def _language_of(code: str) -> Language:
    fitting = (x for x in LANGUAGES if code.startswith(LANGUAGES[x].code_prefix))
    return max(fitting, key=lambda x: len(LANGUAGES[x].code_prefix))


def sensitivity_for(settings: Settings, code: str) -> Sensitivity | None:
    """It returns a code's own sensitivity, if any: the narrowest entry's, and then the last's."""
    entries = [x for x in reversed(list(settings.sensitivity_by_code)) if covers(x, code)]
    if not entries:
        return None
    return settings.sensitivity_by_code[min(entries, key=_breadth)]


def _breadth(selector: str) -> int:
    return sum(covers(selector, code) for code in CODES)
