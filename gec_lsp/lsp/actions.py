"""The code actions on offer at a range, and the edits of their fixes."""

import re
from collections.abc import Iterator, Sequence

from lsprotocol import types

from gec_lsp.checking.document import Mark
from gec_lsp.config.dictionary import LONGEST_CHINESE_WORD, MISSPELT
from gec_lsp.core.text import HAN, Span
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.diagnostics import Result, diagnostics
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.positions import to_span

FIX_SENTENCE, FIX_DOCUMENT = "gec-lsp.fixSentence", "gec-lsp.fixDocument"
ADD_WORD, IGNORE_FINDING = "gec-lsp.addWord", "gec-lsp.ignoreFinding"
IGNORE_CODE = "gec-lsp.ignoreCode"

# A selection may hold thousands of findings. So many get their fixes, and their other actions.
_MOST_FIXED, _MOST_DISMISSED = 200, 3
_WORD = re.compile(r"\w+(?:[-'’]\w+)*")
_CHINESE_WORD = re.compile(f"{HAN}{{2,{LONGEST_CHINESE_WORD}}}")

# In English, and in Chinese.
_TITLES = {
    "change": ("Change to ‘{}’", "改为“{}”"),
    "remove": ("Remove ‘{}’", "删除“{}”"),
    "sentence": ("Fix this sentence", "修正整个句子"),
    "document": ("Fix the whole document", "修正整个文档"),
    "user": ("Add ‘{}’ to your dictionary", "将“{}”加入用户词典"),
    "project": ("Add ‘{}’ to the project’s dictionary", "将“{}”加入项目词典"),
    "ignore": ("Ignore this finding at ‘{}’", "忽略“{}”处的这条提示"),
    "off here": ("Switch off {} for this project", "在本项目中关闭 {}"),
    "off": ("Switch off {} everywhere", "在所有文档中关闭 {}"),
}


def code_actions(
    result: Result, where: types.Range, client: Client, in_project: bool
) -> list[types.CodeAction]:
    """For the findings that touch the range. Fixes come first, and the best of them first."""
    document = result.document
    text, asked = document.lines.text, to_span(document.lines, where, client.encoding)
    touched = [x for x in result.marks if _span(x).overlaps(Span(asked.start - 1, asked.end + 1))]
    # A neighbour that merely borders on the range comes last.
    touched.sort(
        key=lambda x: not _span(x).overlaps(Span(asked.start, max(asked.end, asked.start + 1)))
    )
    touched = touched[:_MOST_FIXED]
    shown = diagnostics(result._replace(marks=touched), client)

    def action(title: str, subject: str = "", *command: str) -> types.CodeAction:
        title = _TITLES[title][result.configuration.in_chinese].format(" ".join(subject.split()))
        made = types.CodeAction(title, types.CodeActionKind.QuickFix)
        if command:
            made.command = types.Command(title, command[0], arguments=[document.uri, *command[1:]])
        return made

    actions = []
    for mark, diagnostic in zip(touched, shown, strict=True):
        for rank, new in enumerate(mark.finding.replacements):
            fix = action("change", new) if new else action("remove", _span(mark).of(text))
            fix.edit = _edit(document, [types.TextEdit(diagnostic.range, new)], client)
            fix.diagnostics, fix.is_preferred = [diagnostic], rank == 0
            actions.append(fix)

    if touched and touched[0].finding.replacements:
        everything = fixable(result.marks)
        if len(mates := [x for x in everything if x.sentence == touched[0].sentence]) > 1:
            actions.append(action("sentence"))
            actions[-1].edit = fixes(result._replace(marks=mates), client)
        if len(everything) > 1 and client.applies_edits:
            actions.append(action("document", "", FIX_DOCUMENT))
        elif len(everything) > 1:
            actions.append(action("document"))
            actions[-1].edit = fixes(result, client)

    others = []
    for mark in touched[:_MOST_DISMISSED]:
        for word in _words(mark, text, asked):
            others.append(action("user", word, ADD_WORD, word, "user"))
            if in_project:
                others.append(action("project", word, ADD_WORD, word, "project"))
        code = mark.finding.code
        others.append(action("ignore", _span(mark).of(text)[:40], IGNORE_FINDING, mark.key))
        others.append(action("off here" if in_project else "off", code, IGNORE_CODE, code))
    return actions + [x for index, x in enumerate(others) if x not in others[:index]]


def fixable(marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.finding.replacements]


def fixes(result: Result, client: Client) -> types.WorkspaceEdit:
    """Each finding's best fix, as one edit, so that one undo takes them all back."""
    result = result._replace(marks=fixable(result.marks))
    edits = [
        types.TextEdit(where, mark.finding.replacements[0])
        for mark, where in zip(result.marks, result.ranges(client.encoding), strict=True)
    ]
    return _edit(result.document, edits, client)


def _span(mark: Mark) -> Span:
    return Span(mark.finding.start, mark.finding.end)


def _words(mark: Mark, text: str, asked: Span) -> Iterator[str]:
    """What the user may want in a dictionary."""
    start, end = found = _span(mark)
    if mark.finding.code in MISSPELT and _WORD.fullmatch(found.of(text)):
        yield found.of(text)
    elif mark.finding.code in ("zh/spelling", "zh/selection"):
        # Nothing marks where a Chinese word ends: take the selection, or else the nearest pairs.
        if asked.start <= start and end <= asked.end and _CHINESE_WORD.fullmatch(asked.of(text)):
            spans = [asked]
        else:
            spans = [found] if end - start > 1 else [Span(start - 1, end), Span(start, end + 1)]
        yield from filter(_CHINESE_WORD.fullmatch, (span.of(text) for span in spans))


def _edit(document: Document, edits: list[types.TextEdit], client: Client) -> types.WorkspaceEdit:
    if not client.versioned_edits:
        return types.WorkspaceEdit(changes={document.uri: edits})
    versioned = types.OptionalVersionedTextDocumentIdentifier(
        uri=document.uri, version=document.version
    )
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(versioned, edits)])
