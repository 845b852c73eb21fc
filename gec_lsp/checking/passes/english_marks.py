"""Spaces at marks, doubled and full-width marks, and the endings of ordinals, in English."""

import re
import unicodedata
from collections.abc import Iterator

from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.checking.passes.rules import Match, Rule, after, apply_rules, before, never, pattern
from gec_lsp.checking.passes.words import FUNCTIONS, is_quoted, word_after, word_before
from gec_lsp.core.function_words import DETERMINERS, FUNCTION_WORDS
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.normalisation import is_word

# After a dot, these are more often a member's name, as in `errors.Is`, than a sentence's start.
_MEMBERS = frozenset("is as all any once do each in on not or and where with that".split())
_PACKAGES = frozenset(
    """time context errors strings bytes sync testing log flag path sort math net reflect runtime
    template atomic assert require self this torch threading logging typing collections models forms
    types client server config options schema""".split()
)
_BEFORE_A_NAME = frozenset("a an of to use uses using call calls or".split())
_AFTER_A_NAME = frozenset(
    "is and or to as in method function field type class object interface returns".split()
)
# Each is the second word of many sentences, as in `Close the file` or `Do not`.
_STARTS_A_CLAUSE = frozenset("the it them your not sure".split())
# A mark after one of these words is being named, not used.
_NAMES_A_MARK = frozenset("a an the and or with by use uses using single trailing leading".split())
# A dot or a colon may be a command's argument.
_COMMAND = pattern(
    r"\b(?:git|pip|docker|npm|cd|ls|cp|mv|cmake)(?: [\w§-]+){0,4}$"
    r"|\b(?:[Rr]un|[Tt]ype|[Ee]xecute)(?: (?!the |an? |it\b)[\w-]+){1,3}$"
)
_VERBS = frozenset("add build check format init install lint open test black code".split())
_CODE = re.compile(r"^(?:int|char|const|void|unsigned|float|double|bool|new|[a-z]) |[=|[]")
_NARROW = {"。": ".", "、": ","}


def _is_punctuation(match: Match) -> bool:
    """It returns whether a mark after a space is the sentence's, not a formula's or a command's."""
    mark, left, right = match[0][-1], word_before(before(match)), word_after(after(match))
    if is_quoted(match.string, match.start()) and mark != ",":
        return False
    if mark == ":":
        is_ratio = 0 < len(right) < 3 and len(left) < 3 and left != STAND_IN and right != STAND_IN
        is_typed = before(match) == left and left != STAND_IN and not right.istitle()  # `n : int`
        return not (is_ratio or is_typed or " ? " in before(match) or left in ("a", "an", "the"))
    if mark in ".?!" and (right[:1].islower() or _COMMAND.search(before(match))):
        return False
    return left not in _NAMES_A_MARK


def _is_no_argument(match: Match) -> bool:
    """It returns False if the mark may be an argument, as in `mypy .` or `name : type`."""
    left = word_before(before(match))
    if match[0][-1] == ":":
        return " " in before(match)
    return match[0][-1] != "." or not left.isalpha() or (is_word(left) and left not in _VERBS)


def _separates_words(match: Match) -> bool:
    """It returns whether a comma or a semicolon lies in prose, and not in data such as `a,b`."""
    head, tail = before(match).rpartition(" ")[2], after(match).partition(" ")[0]
    left, right = word_before(head), word_after(tail)
    if left == STAND_IN and right == STAND_IN:
        return True
    if re.fullmatch(r"""["'“‘(\[{<].*["'”’)\]}>]\W*""", head + tail) or "&" in head:
        return False
    if (left + right).lower() == "tldr":
        return False
    is_joined = bool(re.match(r"(?:\S*[, ])?(?:and|or)\b", after(match)))
    if len(left) < 2 and left.isalpha() and not (left.isupper() and right in FUNCTION_WORDS):
        return False
    if left.isupper() and right.isupper() and right != "I" and not is_joined:
        return False
    if len(right) < 2 and right not in ("a", "I", STAND_IN):
        return False
    if re.match(r"\w+ (?:pairs?|tuples?|format|columns?|coordinates)\b", after(match)):
        return False
    # A row of values has no conjunction.
    is_row = match[0] in head + tail.rstrip(",;")
    return not is_row or is_joined


def _before_function_word(match: Match) -> bool:
    return word_after(after(match)).lower() in FUNCTION_WORDS


def _opens_sentence(match: Match) -> bool:
    return _before_function_word(match) and word_after(after(match)).lower() not in _MEMBERS


def _ends_sentence(match: Match) -> bool:
    """It returns whether a stop against a capital ends a sentence, unlike `time.Duration`'s."""
    head, right = before(match), word_after(after(match))
    if re.search(r"[./]\w+$|\b[A-Z]$", head) or right == "Net":
        return False
    if " " not in head.strip():  # It may number an item.
        return head.istitle() and len(head) > 3 and is_word(head) and _opens_sentence(match)
    if _opens_sentence(match) or match[0][-1] != ".":
        return True
    left, following = word_before(head), word_after(after(match).removeprefix(right))
    if not (left.islower() and is_word(left) and is_word(right.lower())):
        return False
    # A name is one word of a sentence, so a whole one does not stand on either side of it.
    if following in _STARTS_A_CLAUSE or right.lower() in DETERMINERS:
        return True
    is_noun = word_before(head.removesuffix(left)) in _BEFORE_A_NAME or left in _PACKAGES
    is_whole = head.count(" ") >= 2 and after(match).count(" ") >= 2
    return is_whole and not is_noun and following not in _AFTER_A_NAME


def _is_parenthetical(match: Match) -> bool:
    """It returns whether brackets against a word hold an aside, not a function's arguments."""
    head, inner = before(match), after(match).partition(")")[0]
    left = word_before(head)
    is_call = left in FUNCTIONS and word_after(inner) not in FUNCTION_WORDS
    # In a manual, a heading or an item is often a signature, whose parameters have types.
    is_last = after(match) == f"{inner})"
    is_call = is_call or (is_last and FUNCTION_WORDS.isdisjoint(inner.split()))
    if is_call or _CODE.search(inner) or re.search(r"\(\w+$|\b\w$", head):
        return False
    if _holds_phrase(match):
        return True
    if left == STAND_IN or len(left) < 3 or is_quoted(match.string, match.start()):
        return False
    is_abbreviation = re.fullmatch(f"[A-Z]+{left[0].upper()}s?", inner) and not left.isupper()
    return bool(is_abbreviation) or (STAND_IN in inner and is_word(left))


def _holds_phrase(match: Match) -> bool:
    inner = after(match).partition(")")[0]
    spaced = re.search(rf"[\w.{STAND_IN}] [\w{STAND_IN}]", inner)
    return bool(spaced and re.search("[A-Za-z]{3}", inner))


def _narrowed(match: Match) -> str:
    mark = _NARROW.get(match[0].strip()) or unicodedata.normalize("NFKC", match[0].strip())
    if mark == "(":
        return " " * bool(match.start()) + mark
    return mark + " " * bool(re.match(rf"[\w{STAND_IN}“]", after(match)))


def _ordinal(match: Match) -> str:
    number = int(match[1][-2:])
    return match[1] + ("th" if 10 < number < 14 else "th st nd rd th".split()[min(number % 10, 4)])


RULES = (
    Rule(
        pattern(
            r"[,;](?<=[\w§)][,;])(?: ?[,;])+(?= )|[,;]\.(?= |$)|\.\.(?<=[A-Za-z§)]\.\.)(?= |$)"
        ),
        lambda match: "." if "." in match[0] else match[0][0],
        "U:PUNCT",
        "One mark is enough here.",
        {
            "If it fails,, try again..": "If it fails, try again.",
            "It is done,.": "It is done.",
            "Wait... it takes 1..9 and pears, etc., too.": "",
        },
        condition=lambda match: re.search(rf"[\w{STAND_IN})]$", before(match)),
        is_safe=lambda match: match[0] == ",,",
    ),
    Rule(
        pattern(r" (?<=[\w§)\]%\"”’] )([,;:.?!])(?= (?!\.)|$|\))(?<! [:;](?=\)))"),
        r"\1",
        "R:ORTH",
        "No space goes before ‘{right}’.",
        {
            "It is not ready yet .": "It is not ready yet.",
            "If it is `None` , do this : stop.": "If it is `None`, do this: stop.",
            "Then run git add .": "",
            "The ? operator and a ratio of 1 : 2 are fine :) ... really.": "",
            "It is on https://example.com .": "",
            "Est-ce que le fichier est ouvert ?": "",
        },
        condition=_is_punctuation,
        is_safe=_is_no_argument,
    ),
    Rule(
        pattern(r" ?([,;])(?=[A-Za-z§“]|\(\w+ )"),
        r"\1 ",
        "R:ORTH",
        "A space goes after ‘{right}’.",
        {
            "When it ends,the log closes.": "When it ends, the log closes.",
            "It has red,green ,blue and white.": "It has red, green, blue and white.",
            "On drive C,it reads PNG,GIF or TIFF.": "On drive C, it reads PNG, GIF or TIFF.",
            'Write a,b or "on,off" under name,age,city in 1,000 rows.': "",
        },
        condition=lambda match: (
            re.search(rf"[\w{STAND_IN})”]$", before(match)) and _separates_words(match)
        ),
        is_safe=_before_function_word,
    ),
    Rule(
        pattern(r" ?([.?!])(?=(?:[A-Z][a-z]+(?:['’][a-z]+)?|[AI]),? [\w§])"),
        r"\1 ",
        "R:ORTH",
        "A space goes between two sentences, after the ‘{right}’.",
        {
            "It has stopped.Please wait.": "It has stopped. Please wait.",
            "Is it on?Look at the lamp.": "Is it on? Look at the lamp.",
            "It runs at noon .Late files are kept.": "It runs at noon. Late files are kept.",
            "Stop the server.Unplug it now.": "Stop the server. Unplug it now.",
            "The run ended.Logs were kept.": "The run ended. Logs were kept.",
            "Good.We can go.": "Good. We can go.",
            "You can check errors.Is for it, or the file.Close method of a handle.": "",
            "Pass it a valid time.Duration value for the limit.": "",
            "It runs on .Net and has a Ph.D in it.": "",
        },
        condition=lambda x: re.search(rf"[\w{STAND_IN})]$", before(x)) and _ends_sentence(x),
        is_safe=_opens_sentence,
    ),
    Rule(
        pattern(r":(?<=[a-z]{3}:)(?=[A-Za-z]+,? )|\.(?<=i\.e\.|e\.g\.)(?=§)"),
        r"\g<0> ",
        "R:ORTH",
        "A space goes after ‘{right}’.",
        {"Note:the port is fixed.": "Note: the port is fixed.", "Give host:port to it.": ""},
        condition=lambda match: (
            (
                _before_function_word(match)
                or re.match(rf"{STAND_IN}|\w+ (?:it|the|your) ", after(match))
            )
            and not re.search(r":\w+$", before(match))
        ),
        is_safe=never,
    ),
    Rule(
        pattern(r"\b(?:(i\.) (e\.)|(e\.) (g\.))"),
        r"\1\2\3\4",
        "R:ORTH",
        "No space goes inside ‘{right}’.",
        {"It is cold, i. e. not cached.": "It is cold, i.e. not cached."},
        is_safe=never,
    ),
    Rule(
        pattern(r"\((?<=[A-Za-z§]\()(?=[^()]+\))"),
        " (",
        "R:ORTH",
        "A space goes before the bracket.",
        {
            "Use a queue(such as this one).": "Use a queue (such as this one).",
            "It is a development kit(SDK).": "It is a development kit (SDK).",
            "void resize(Integer width, Integer height)": "",
            "The file(s) take O(n log n) in max(a, b) or print(value).": "",
        },
        condition=_is_parenthetical,
        is_safe=never,
    ),
    Rule(
        pattern(r'(["“])(?<=[a-z]{2}.)(?=[A-Za-z][^"“”]*\w["”](?!\w))'),
        r" \1",
        "R:ORTH",
        "A space goes before the quotation mark.",
        {'Click"Save" now.': 'Click "Save" now.', 'It reads r"abc" and "ab"s or "cd".': ""},
        condition=lambda x: before(x).count('"') % 2 == 0 and len(word_before(before(x))) > 2,
        is_safe=never,
    ),
    Rule(
        pattern(r"\)(?=[A-Za-z]{2})"),
        ") ",
        "R:ORTH",
        "A space goes after the bracket.",
        {"It (the log)is long.": "It (the log) is long.", "Match a (sub)string.": ""},
        condition=lambda x: (
            re.search(r" \([^()]*\w \w[^()]*$", before(x)) and after(x)[:3] != "th "
        ),
        is_safe=_before_function_word,
    ),
    Rule(
        pattern(r"(\() (?=[\w§][^()]*\))| (?<=[\w§.] )(\))"),
        r"\1\2",
        "R:ORTH",
        "No space goes inside a bracket.",
        {"It is slow ( at first ).": "It is slow (at first).", "Put it in ( ) or f( x ).": ""},
        condition=lambda x: re.search(r"(?:^| )\([^()]*$", before(x) + x[0].rstrip(")")),
        is_safe=never,
    ),
    Rule(
        pattern(r" ?（ ?| ?[，。．：；？！、）]"),
        _narrowed,
        "R:PUNCT",
        "English takes ‘{right}’, not the full-width ‘{wrong}’.",
        {
            "If it is late，wait（or leave）。": "If it is late, wait (or leave).",
            "The marks “，” and 。 are Chinese.": "",
        },
        condition=lambda match: (
            re.search(rf"[\w{STAND_IN})）”]$|^$", before(match))
            and not (match[0][0] == " " and after(match)[:1] in " ")
            and not is_quoted(match.string, match.start())
        ),
    ),
    Rule(
        pattern(r"(\d(?<![\w.+−]\d)(?<!\b\w-\d)[\d,]*+)(?<!,)(?:st|nd|rd|th)\b"),
        _ordinal,
        "R:SPELL",
        "The ordinal is ‘{right}’.",
        {
            "It is the 31th or 112nd day.": "It is the 31st or 112th day.",
            "The 0th, 13th, 102nd and i+1th items.": "",
        },
        condition=lambda match: _ordinal(match) != match[0],
    ),
)


def finds(prose: Prose) -> Iterator[Found]:
    return apply_rules(prose, RULES, "en")
