"""The findings' codes, in kinds that have a plain name. No code is of two kinds."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

# What the code of each of a project's house terms starts with.
TERM = "term/"
CONSISTENCY = "consistency/"
CHINESE_PUNCTUATION = "zh/punctuation"
SKIPPED, DIRECTIVE = "skipped", "directive"
# These tell of the check, not of the prose, so they are of no kind.
NOTICES = {
    SKIPPED: "A sentence was not checked, because it keeps stopping the model's process.",
    DIRECTIVE: "A code in a `gec:` comment matches nothing.",
}


class Kind(NamedTuple):
    name: str  # It works wherever a code does, so it never changes.
    title: str  # To use inside a sentence.
    chinese_title: str
    description: str
    examples: dict[str, tuple[str, str]]  # For each of its codes: a mistake, and then its fix.


KINDS = (
    Kind(
        "spelling",
        "spelling",
        "拼写和别字",
        "A misspelt word, a spelling of the other dialect, or a wrong Chinese character.",
        {
            "R:SPELL": ("The client recieves a token.", "The client receives a token."),
            "zh/spelling": ("请在试一次。", "请再试一次。"),
        },
    ),
    Kind(
        "agreement",
        "subject–verb agreement",
        "主谓一致",
        "A verb does not agree with its subject.",
        {"R:VERB:SVA": ("The tests runs in parallel.", "The tests run in parallel.")},
    ),
    Kind(
        "articles",
        "articles",
        "冠词",
        "An article or another determiner is wrong, missing or not needed.",
        {
            "R:DET": ("It returns a empty list.", "It returns an empty list."),
            "M:DET": ("There is bug in the parser.", "There is a bug in the parser."),
            "U:DET": ("It is written in the Python.", "It is written in Python."),
        },
    ),
    Kind(
        "prepositions",
        "prepositions",
        "介词",
        "A preposition, or the particle of a phrasal verb, is wrong, missing or not needed.",
        {
            "R:PREP": ("It depends of the input.", "It depends on the input."),
            "M:PREP": ("Wait the job to end.", "Wait for the job to end."),
            "U:PREP": ("We discuss about the results.", "We discuss the results."),
            "R:PART": ("Fill off the form.", "Fill out the form."),
            "M:PART": ("We carried an experiment.", "We carried out an experiment."),
            "U:PART": ("The counter increases up.", "The counter increases."),
        },
    ),
    Kind(
        "tense",
        "tense",
        "时态",
        "A verb is in the wrong tense, or an auxiliary verb is missing or not needed.",
        {
            "R:VERB:TENSE": ("Yesterday the build fails.", "Yesterday the build failed."),
            "M:VERB:TENSE": ("The flag been removed.", "The flag has been removed."),
            "U:VERB:TENSE": ("An error was occurred.", "An error occurred."),
        },
    ),
    Kind(
        "verb-forms",
        "verb forms",
        "动词形式",
        "An infinitive, a participle or an -ing form is wrong, or the verb has no such form.",
        {
            "R:VERB:FORM": ("The key can be change.", "The key can be changed."),
            "M:VERB:FORM": ("You need restart it.", "You need to restart it."),
            "U:VERB:FORM": ("You must to restart it.", "You must restart it."),
            "R:VERB:INFL": ("We splitted the data.", "We split the data."),
        },
    ),
    Kind(
        "plurals",
        "singular and plural",
        "名词单复数",
        "A noun should be singular or plural, or it has no such plural.",
        {
            "R:NOUN:NUM": ("It takes three argument.", "It takes three arguments."),
            "R:NOUN:INFL": ("See the log for informations.", "See the log for information."),
        },
    ),
    Kind(
        "possessives",
        "possessives",
        "所有格",
        "A noun's possessive ending is wrong, missing or not needed.",
        {
            "R:NOUN:POSS": ("Open each users folder.", "Open each user's folder."),
            "M:NOUN:POSS": ("Ask for someone advice.", "Ask for someone's advice."),
            "U:NOUN:POSS": ("Open the file's that failed.", "Open the file that failed."),
        },
    ),
    Kind(
        "pronouns",
        "pronouns",
        "代词",
        "A pronoun is wrong, missing or not needed.",
        {
            "R:PRON": ("Copy the files and open it.", "Copy the files and open them."),
            "M:PRON": ("Is not possible to undo this.", "It is not possible to undo this."),
            "U:PRON": ("The file that you saved it is gone.", "The file that you saved is gone."),
        },
    ),
    Kind(
        "conjunctions",
        "conjunctions",
        "连词",
        "A conjunction is wrong, missing or not needed.",
        {
            "R:CONJ": ("It is neither fast or small.", "It is neither fast nor small."),
            "M:CONJ": ("Save the file close it.", "Save the file and close it."),
            "U:CONJ": ("Although it is old, but it works.", "Although it is old, it works."),
        },
    ),
    Kind(
        "contractions",
        "contractions",
        "缩略形式",
        "A contraction is miswritten, missing or not needed.",
        {
            "R:CONTR": ("Lets start.", "Let's start."),
            "M:CONTR": ("It a known bug.", "It's a known bug."),
            "U:CONTR": ("It's works now.", "It works now."),
        },
    ),
    Kind(
        "punctuation",
        "punctuation",
        "标点",
        "A punctuation mark is wrong, missing or not needed.",
        {
            "R:PUNCT": ("Why does it fail.", "Why does it fail?"),
            "M:PUNCT": ("However it is slow.", "However, it is slow."),
            "U:PUNCT": ("Note, that it is slow.", "Note that it is slow."),
            CHINESE_PUNCTUATION: ("保存以后,窗口会关闭。", "保存以后，窗口会关闭。"),
        },
    ),
    Kind(
        "capitals",
        "capitals and spacing",
        "大小写和空格",
        "A word has the wrong capitals, or a space is missing or not needed.",
        {"R:ORTH": ("The page is in english.", "The page is in English.")},
    ),
    Kind(
        "word-forms",
        "word forms",
        "词形",
        "Another form of the same word fits, such as its adverb or its comparative.",
        {
            "R:MORPH": ("It starts automatic.", "It starts automatically."),
            "R:ADJ:FORM": ("This way is more fast.", "This way is faster."),
        },
    ),
    Kind(
        "word-order",
        "word order",
        "语序",
        "The words are in the wrong order.",
        {
            "R:WO": ("It shows what is the cause.", "It shows what the cause is."),
            "zh/disorder": ("我学习在图书馆。", "我在图书馆学习。"),
        },
    ),
    Kind(
        "word-choice",
        "word choice",
        "用词",
        "Another word fits better.",
        {
            "R:NOUN": ("It has no affect.", "It has no effect."),
            "R:VERB": ("We did a mistake.", "We made a mistake."),
            "R:ADJ": ("There are much options.", "There are many options."),
            "R:ADV": ("It is very faster.", "It is much faster."),
            "R:OTHER": ("It is faster then before.", "It is faster than before."),
            "zh/selection": ("我买了一张书。", "我买了一本书。"),
        },
    ),
    Kind(
        "missing-words",
        "missing words",
        "缺词",
        "A word is missing.",
        {
            "M:NOUN": ("Use the second, not the.", "Use the second, not the first."),
            "M:VERB": ("The cache empty.", "The cache is empty."),
            "M:ADJ": ("You are not to sign in.", "You are not able to sign in."),
            "M:ADV": ("It is fast as before.", "It is as fast as before."),
            "M:OTHER": ("It fails in the disk is full.", "It fails in case the disk is full."),
            "zh/missing": ("这是一个很重要问题。", "这是一个很重要的问题。"),
        },
    ),
    Kind(
        "extra-words",
        "extra words",
        "多余的词",
        "A word is not needed.",
        {
            "U:NOUN": ("Open the file file.", "Open the file."),
            "U:VERB": ("It is is empty.", "It is empty."),
            "U:ADJ": ("Add a new new row.", "Add a new row."),
            "U:ADV": ("This way is more better.", "This way is better."),
            "U:OTHER": ("Put it in the in the queue.", "Put it in the queue."),
            "zh/redundant": ("他每天都跑步了。", "他每天都跑步。"),
        },
    ),
    Kind(
        "consistency",
        "consistency",
        "前后一致",
        "The document mostly writes this in another way, and does so three times or more.",
        {
            "consistency/dialect": ("colour … colour … color", "colour … colour … colour"),
            "consistency/joining": ("email … email … e-mail", "email … email … email"),
            "consistency/capitals": ("RViz … RViz … Rviz", "RViz … RViz … RViz"),
            "consistency/name": ("Kovacs … Kovacs … Kovasc", "Kovacs … Kovacs … Kovacs"),
            "consistency/variant": ("账号……账号……帐号", "账号……账号……账号"),
            "consistency/spacing": ("用 C 写……用 R 画……用Go测", "用 C 写……用 R 画……用 Go 测"),
        },
    ),
    Kind(
        "terms",
        "house terms",
        "项目术语",
        "The project's settings ask for another term, under `terms`. Each has a code of its own.",
        {TERM: ("Add it to the whitelist.", "Add it to the allowlist.")},
    ),
)
BY_NAME = {kind.name: kind for kind in KINDS}
_BY_CODE = {code: kind for kind in KINDS for code in kind.examples}
CODES = tuple(_BY_CODE)


def kind_of(code: str) -> Kind | None:
    """It returns a code's kind, or None for a notice."""
    return _BY_CODE.get(TERM if code.startswith(TERM) else code)


def covers(selector: str, code: str) -> bool:
    """It returns whether a selector (a kind's name, a code, or a code's prefix) matches the code.

    A house term's code is cut only at a slash, so that `term/git` does not cover `term/github`.
    """
    if selector in BY_NAME:
        return kind_of(code) is BY_NAME[selector]
    if selector.startswith(TERM):
        return f"{code}/".startswith(selector.removesuffix("/") + "/")
    return code.startswith(selector)


def covered(selectors: Iterable[str], code: str) -> bool:
    return any(covers(selector, code) for selector in selectors)


def selector_error(selector: str, terms: Iterable[str] = ()) -> str | None:
    """It returns a message if a selector covers no code, nor any of the house `terms`' codes."""
    codes = [*CODES, *NOTICES, *terms]
    if any(covers(selector, code) for code in codes):
        return None
    stems = (code.rpartition(":")[0] for code in _BY_CODE if code.count(":") > 1)
    known = {x.lower(): x for x in (*BY_NAME, *codes, *stems)}
    # A code's last part is often all that is remembered of it.
    known = {code.rpartition(":")[2].lower(): code for code in reversed(codes)} | known
    nearest = get_close_matches(selector.lower(), known, 1)
    advice = f"try {known[nearest[0]]}" if nearest else "`gec-lsp explain` lists them"
    return f"{selector!r} matches no code: {advice}"
