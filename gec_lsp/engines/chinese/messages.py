"""A mistake's code, and its one-line reason in English and in Chinese."""

from gec_lsp.engines.chinese.tags import Kind

CODES: dict[Kind, str] = {
    "R": "zh/redundant",
    "M": "zh/missing",
    "S": "zh/selection",
    "D": "zh/disorder",
    "C": "zh/spelling",
}
# Each is a pair of templates. A name that ends in "?" is for when there is no fix to name.
_REASONS = {
    "R": ("“{wrong}” is not needed here.", "“{wrong}”在这里是多余的。"),
    "R?": ("“{wrong}” may not be needed here.", "“{wrong}”在这里可能是多余的。"),
    "M": ("“{fix}” is missing before “{beside}”.", "“{beside}”前面缺少“{fix}”。"),
    "M?": ("A word seems to be missing before “{beside}”.", "“{beside}”前面可能缺少词语。"),
    "M after": ("“{fix}” is missing after “{beside}”.", "“{beside}”后面缺少“{fix}”。"),
    "M after?": ("A word seems to be missing after “{beside}”.", "“{beside}”后面可能缺少词语。"),
    "S": ("“{fix}” fits here better than “{wrong}”.", "“{wrong}”用词不当，宜改为“{fix}”。"),
    "S?": ("“{wrong}” seems to be the wrong word here.", "“{wrong}”在这里可能用词不当。"),
    "classifier": (
        "“{beside}” takes the classifier “{fix}”, not “{wrong}”.",
        "“{beside}”的量词应为“{fix}”，而不是“{wrong}”。",
    ),
    "D": ("“{wrong}” is out of order: write “{fix}”.", "“{wrong}”语序不当，宜改为“{fix}”。"),
    "D?": ("“{wrong}” seems to be out of order.", "“{wrong}”的语序可能不当。"),
    "C": ("“{wrong}” is the wrong character: write “{fix}”.", "“{wrong}”是别字，应为“{fix}”。"),
    "C?": ("“{wrong}” seems to be the wrong character.", "“{wrong}”可能是别字。"),
    # For a fix that is not sure.
    "perhaps M": ("“{fix}” may be missing before “{beside}”.", "“{beside}”前面可能缺少“{fix}”。"),
    "perhaps M after": (
        "“{fix}” may be missing after “{beside}”.",
        "“{beside}”后面可能缺少“{fix}”。",
    ),
    "perhaps": (
        "“{meant}” may fit here better than “{written}”.",
        "“{written}”可能应为“{meant}”。",
    ),
    "的": ("Write “的”, not “{wrong}”, to describe a noun.", "修饰名词用“的”，而不是“{wrong}”。"),
    "地": ("Write “地”, not “{wrong}”, before a verb.", "修饰动词用“地”，而不是“{wrong}”。"),
    "得": ("Write “得”, not “{wrong}”, before a complement.", "引出补语用“得”，而不是“{wrong}”。"),
    # These name the whole word, as it was `written` and as it was `meant`.
    "same": (
        "“{written}” sounds the same as “{meant}”, which is meant here.",
        "“{written}”与“{meant}”同音，这里应为“{meant}”。",
    ),
    "near": (
        "“{written}” sounds like “{meant}”, which is meant here.",
        "“{written}”与“{meant}”读音相近，这里应为“{meant}”。",
    ),
    "close": (
        "“{written}” seems to be mistyped pinyin for “{meant}”.",
        "“{written}”与“{meant}”拼音相近，这里应为“{meant}”。",
    ),
    "shape": (
        "“{written}” looks like “{meant}”, which is meant here.",
        "“{written}”与“{meant}”字形相近，这里应为“{meant}”。",
    ),
    "words": (
        "“{written}” is a common slip for “{meant}”.",
        "“{written}”是“{meant}”的常见误写。",
    ),
    "nonstandard": (
        "The standard form is “{meant}”, not “{written}”.",
        "规范的写法是“{meant}”，而不是“{written}”。",
    ),
    "contexts": (
        "“{written}” is often confused with “{meant}”, which is meant here.",
        "“{written}”与“{meant}”容易混淆，这里应为“{meant}”。",
    ),
    "idioms": (
        "The idiom's standard form is “{meant}”, not “{written}”.",
        "这个成语的规范写法是“{meant}”，而不是“{written}”。",
    ),
    "它": ("Write “它”, not “{wrong}”, for things.", "指事物用“它”，而不是“{wrong}”。"),
    "doubled": ("“{wrong}” is written twice.", "“{wrong}”重复了。"),
    "simplified": (
        "“{wrong}” is Traditional, in Simplified text: write “{fix}”.",
        "简体文字中混入了繁体的“{wrong}”，应为“{fix}”。",
    ),
    "traditional": (
        "“{wrong}” is Simplified, in Traditional text: write “{fix}”.",
        "繁体文字中混入了简体的“{wrong}”，应为“{fix}”。",
    ),
}


def tentative(problem: str, kind: Kind) -> str:
    """It returns the name of a reason that only says what may be wrong."""
    return "R?" if kind == "R" else f"perhaps {problem}" if problem[0] == "M" else "perhaps"


def reasons(problem: str, fixed: bool) -> tuple[str, str]:
    """It returns the reason's templates, in English and in Simplified Chinese."""
    return _REASONS[problem if fixed else f"{problem}?"]
