"""The table of languages. A new one needs a row here, an engine and a pack, and nothing else."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gec_lsp.core.text import HANZI

Language = Literal["en", "zh"]


@dataclass(frozen=True)
class Traits:
    name: str
    default_pack: str
    # A class that is made with a pack's folder, a `Report` and, for a GPU, a `torch_device`. It has
    # `correct_all`, which several threads may call at once on a CPU. It is given by name, so that a
    # worker loads the libraries of its own language alone.
    engine: str
    # About how many of a sentence's words are in this language. The heaviest language gets it.
    weight: Callable[[str], float]
    sample: str  # To try the engine on. It has a mistake, so that every part of the model runs.
    code_prefix: str  # All its findings' codes start with this.
    spaced: bool = True  # Whether spaces part its words.
    gpu_batch: int = 32  # How many sentences a GPU takes at once. An edit may wait for them all.
    searches: bool = False  # Whether its engine takes a `search`.
    packs_sentences: bool = False  # Whether a few sentences together cost it less on a CPU.
    reads_stand_ins: bool = False  # Whether its engine is told what they stand for.

    @property
    def folder(self) -> str:
        """It returns the name of its folder of shipped packs, and of its recipes."""
        return self.name.lower()

    @property
    def pack_setting(self) -> str:
        return f"{self.folder}_pack"


_LATIN_WORD = re.compile("[A-Za-zÀ-ɏ]+")
_CHINESE_MARK = re.compile("[，。！？；：、]")


def _latin_weight(sentence: str) -> float:
    """It returns a count of the Latin words, in which a name, such as a product's, weighs less."""
    return sum(1.0 if word.islower() else 0.4 for word in _LATIN_WORD.findall(sentence))


def _chinese_weight(sentence: str) -> float:
    """It returns a count of the Chinese words, which is far higher if there is a Chinese mark."""
    han = len(HANZI.findall(sentence))
    return han * 3 if _CHINESE_MARK.search(sentence) else han / 1.5


LANGUAGES: dict[Language, Traits] = {
    "en": Traits(
        name="English",
        default_pack="open",
        engine="gec_lsp.engines.english.engine:English",
        weight=_latin_weight,  # Its engine has the words to tell it from French.
        sample="These sentence is short.",
        code_prefix="",  # ERRANT's codes have none.
        gpu_batch=256,
        searches=True,
        packs_sentences=True,
        reads_stand_ins=True,
    ),
    "zh": Traits(
        name="Chinese",
        default_pack="open",
        engine="gec_lsp.engines.chinese.engine:Chinese",
        weight=_chinese_weight,
        sample="这是一个短短的的句子。",
        code_prefix="zh/",
        spaced=False,
    ),
}


def is_unspaced(code: str) -> bool:
    """It returns whether a code belongs to a language that puts no spaces between its words."""
    return any(code.startswith(x.code_prefix) and not x.spaced for x in LANGUAGES.values())
