"""The code actions on offer at a range, and for a whole document."""

from lsprotocol import types

from gec_lsp.config.dictionary import words_to_add
from gec_lsp.core.codes import TERM, kind_of
from gec_lsp.core.text import Span
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.diagnostics import Result, diagnostics
from gec_lsp.lsp.edits import fixable, fixes, for_bulk_fix, workspace_edit
from gec_lsp.lsp.messages import localised, selector_title
from gec_lsp.lsp.open_document import OpenDocument
from gec_lsp.lsp.positions import to_span

FIX_SENTENCE, FIX_DOCUMENT = "gec-lsp.fixSentence", "gec-lsp.fixDocument"
ADD_WORD, IGNORE_FINDING = "gec-lsp.addWord", "gec-lsp.ignoreFinding"
IGNORE_CODE, UNDO = "gec-lsp.ignoreCode", "gec-lsp.undo"
PAUSE, RESUME = "gec-lsp.pause", "gec-lsp.resume"
FIX_ALL = "source.fixAll.gec-lsp"

# A selection may hold thousands of findings. So many get their fixes, and their other actions.
_MAX_FIXED, _MAX_DISMISSED = 200, 3


def code_actions(
    result: Result, where: types.Range, client: Client, in_project: bool
) -> list[types.CodeAction]:
    """It returns the actions for the findings that touch the range, with the best fixes first."""
    document = result.document
    text, asked = document.lines.text, to_span(document.lines, where, client.encoding)
    touched = [x for x in result.marks if x.span.overlaps(Span(asked.start - 1, asked.end + 1))]
    # A neighbour that merely borders on the range comes last.
    touched.sort(
        key=lambda x: not x.span.overlaps(Span(asked.start, max(asked.end, asked.start + 1)))
    )
    touched = touched[:_MAX_FIXED]
    shown = diagnostics(result._replace(marks=touched), client)

    def action(title: str, subject: str = "", *command: str) -> types.CodeAction:
        arguments = [command[0], document.uri, *command[1:]] if command else []
        return _action(localised(title, result.configuration, subject), *arguments)

    actions = []
    for mark, diagnostic in zip(touched, shown, strict=True):
        for rank, new in enumerate(mark.finding.replacements):
            fix = action("change", new) if new else action("remove", mark.span.of(text))
            fix.edit = workspace_edit([(document, [types.TextEdit(diagnostic.range, new)])], client)
            fix.diagnostics, fix.is_preferred = [diagnostic], rank == 0
            actions.append(fix)

    if touched and touched[0].finding.replacements:
        in_sentence = [x for x in fixable(result.marks) if x.sentence == touched[0].sentence]
        if len(in_sentence) > 1:
            actions.append(action("sentence"))
            actions[-1].edit = fixes([result._replace(marks=in_sentence)], client)
        everything = for_bulk_fix(result, unsafe=True)
        made = for_bulk_fix(result, unsafe=client.previews)
        if made.marks and len(everything.marks) > 1:
            left = len(everything.marks) - len(made.marks)
            title = ("document safely", f"{left:,}") if left else ("document", "")
            if client.applies_edits:
                actions.append(action(*title, FIX_DOCUMENT))
            elif not result.configuration.errors:
                actions.append(action(*title))
                actions[-1].edit = fixes([made], client, preview=True)

    others = []
    for mark in touched[:_MAX_DISMISSED]:
        for word in words_to_add(mark.finding.code, text, mark.span, asked):
            others.append(action("user", word, ADD_WORD, word, "user"))
            if in_project:
                others.append(action("project", word, ADD_WORD, word, "project"))
        others.append(action("ignore", mark.span.of(text)[:40], IGNORE_FINDING, mark.key))
        code, kind = mark.finding.code, kind_of(mark.finding.code)
        # The title names a kind, so the whole kind goes. Each house term is a rule of its own.
        selector = kind.name if kind and not code.startswith(TERM) else code
        subject = selector_title(selector, result.configuration)
        others.append(action("off here" if in_project else "off", subject, IGNORE_CODE, selector))
    if touched:
        others.append(action("pause", "", PAUSE))
    return actions + [x for index, x in enumerate(others) if x not in others[:index]]


def fix_all(result: Result, client: Client) -> list[types.CodeAction]:
    """It returns the safe fixes alone, since an editor may apply them unreviewed on save."""
    safe = for_bulk_fix(result, unsafe=False)
    if not safe.marks or result.configuration.errors:  # The unread settings may exclude the file.
        return []
    title = localised("fix all", result.configuration)
    return [types.CodeAction(title, FIX_ALL, edit=fixes([safe], client))]


def undo_actions(opened: OpenDocument, dismissed: str | None) -> list[types.CodeAction]:
    """It returns the actions that undo the dismissal titled `dismissed`, and that end a pause."""
    configuration, actions = opened.configuration, []
    if dismissed:
        actions.append(_action(localised("undo action", configuration, dismissed), UNDO))
    if opened.skip_reason == "paused":
        actions.append(_action(localised("resume", configuration), RESUME, opened.document.uri))
    return actions


def _action(title: str, command: str = "", *arguments: str) -> types.CodeAction:
    run = types.Command(title, command, arguments=list(arguments)) if command else None
    return types.CodeAction(title, types.CodeActionKind.QuickFix, command=run)
