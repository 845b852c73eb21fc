"""From a sentence's edits to findings in the document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from gec_lsp.checking import write_back
from gec_lsp.checking.write_back import Fixes, is_verbatim
from gec_lsp.core.codes import CONSISTENCY, TERM
from gec_lsp.core.edit import Edit
from gec_lsp.core.languages import is_unspaced
from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.prose.encoded import in_part
from gec_lsp.prose.passage import Part, Passage

_WORD = r"\w+(?:['’]\w+)*"
_WORD_AFTER = re.compile(rf" ?(?:{_WORD}|[^\s{STAND_IN}])")
_WORD_BEFORE = re.compile(rf"(?:{_WORD}|[^\s{STAND_IN}])$")
_CHARACTER_BEFORE = re.compile(rf"[^\s{STAND_IN}] ?$")
_ENDS_A_SENTENCE = re.compile(r"[.?!][\"'’”)]*$")


@dataclass(frozen=True)
class Finding:
    """A likely mistake. Each of `replacements`, best first, can replace `text[start:end]`.

    The range is never empty. There is no replacement if none is known, or if making it would
    harm markup, a line break or a link. `confidence` is the estimated chance, from 0 to 1, that
    the first one is right. It is `safe` if it almost never harms, so it may be applied unreviewed.
    """

    start: int
    end: int
    code: str
    message: str
    replacements: tuple[str, ...]
    confidence: float
    safe: bool = False
    # Counted from `start`, so that it moves with the finding.
    _governor: Span | None = field(default=None, repr=False, kw_only=True)


def governor_of(finding: Finding) -> Span | None:
    """It returns the span of the words that the message gives as the reason for the fix."""
    span = finding._governor
    return span and Span(finding.start + span.start, finding.start + span.end)


def governor_label(source: str, finding: Finding) -> str:
    """It returns the label of a pointer to a finding's governor."""
    governor = governor_of(finding)
    assert governor
    spans = Span(finding.start, finding.end), governor
    wrong, cause = (" ".join(x.of(source).split()) for x in spans)
    if finding.code.startswith(CONSISTENCY):
        return f"Here the document has ‘{cause}’."
    return f"The fix for ‘{wrong}’ depends on ‘{cause}’."


def with_governor(finding: Finding, span: Span | None) -> Finding:
    relative = span and Span(span.start - finding.start, span.end - finding.start)
    return replace(finding, _governor=relative)


def with_fixes(finding: Finding, fixes: Fixes) -> Finding:
    """It returns the finding with what is left of its fixes. With none, it is not safe."""
    return replace(finding, replacements=fixes, safe=finding.safe and bool(fixes))


def place(source: str, sentence: Passage, edits: Sequence[Edit]) -> list[Finding]:
    """It returns the edits as findings that do not overlap, so any can be applied together."""
    return [finding for _, finding in placed(source, sentence, edits)]


def placed(source: str, sentence: Passage, edits: Sequence[Edit]) -> list[tuple[Edit, Finding]]:
    """It returns each finding with the edit that it came from."""
    if part := sentence.part:
        found = placed(part.content.text, in_part(sentence, part), edits)
        return [(edit, _in_file(source, part, finding)) for edit, finding in found]
    edits = sorted(edits, key=lambda edit: (edit.start, edit.end))
    edits = [edit for edit in edits if _is_about_the_writing(source, sentence, edit)]
    taken = [Span(edit.start, edit.end) for edit in edits]
    findings, room = [], sentence.room
    for index, edit in enumerate(edits):
        # Each finding stays between its neighbours, so that their fixes keep their order.
        left = taken[index - 1].end if index else 0
        right = taken[index + 1].start if index + 1 < len(taken) else len(sentence.text)
        free = [
            write_back.on_one_line(source, sentence, span, fixes)
            for span, fixes in _candidate_ranges(sentence.text, edit)
            if left <= span.start
            and span.end <= right
            and not (fixes and _is_masked(sentence, span))
        ]
        if not free:
            continue  # An insertion between two findings. It comes back once either is fixed.
        plain = [x for x in free if is_verbatim(source, sentence, x[0])]
        if not is_unspaced(edit.code):
            # Better still if no markup lies at the gap: a new word then stays out of a link.
            plain.sort(
                key=lambda x: not is_verbatim(source, sentence, _with_gap(x[0], edit, sentence))
            )
        taken[index], replacements = (plain or free)[0]
        span = sentence.source_span(taken[index])
        fixes = (
            write_back.writable_fixes(source, sentence, taken[index], replacements) if plain else ()
        )
        if room is not None:
            fixes, room = write_back.within_width(fixes, span.of(source), room)
        safe = edit.safe and bool(fixes) and not sentence.unsafe
        finding = Finding(*span, edit.code, edit.message, fixes, edit.confidence, safe)
        governor = Span(edit.governor_start, edit.governor_end)
        if governor.start < governor.end and not governor.overlaps(taken[index]):
            finding = _with_mapped_governor(source, sentence, finding, governor)
        findings.append((edit, finding))
    findings.sort(key=lambda x: x[1].start)
    findings = list(_without_conflicts(source, sentence, findings))
    return _padded_to_borders(source, sentence, findings) if sentence.in_grid else findings


def _without_conflicts(
    source: str, sentence: Passage, findings: list[tuple[Edit, Finding]]
) -> Iterator[tuple[Edit, Finding]]:
    """It yields the findings, less a fix that harms only once the words before it are deleted."""
    gone = Span(-1, -1)
    for edit, finding in findings:
        follows = finding.start == gone.end
        span = Span(gone.start if follows else finding.start, finding.end)
        for fix in finding.replacements[:1]:
            if follows and not all(guard(source, span, fix) for guard in sentence.guards):
                finding = with_fixes(finding, ())
            elif not fix:
                gone = span
        yield edit, finding


def _in_file(source: str, part: Part, finding: Finding) -> Finding:
    """It returns a finding in a part's decoded text, with the file's offsets and encoding."""
    span = part.content.source_span(Span(finding.start, finding.end))
    governor, fixes = governor_of(finding), []
    for fix in finding.replacements:
        if (encoded := part.encode(source, span, fix)) is None:
            break
        fixes.append(encoded)
    finding = with_fixes(replace(finding, start=span.start, end=span.end), tuple(fixes))
    return with_governor(finding, governor and part.content.source_span(governor))


def _with_mapped_governor(
    source: str, sentence: Passage, finding: Finding, governor: Span
) -> Finding:
    span = sentence.source_span(governor)
    if _is_masked(sentence, governor):  # The writer has never seen the mask's words.
        written = " ".join(span.of(source).split())
        message = finding.message.replace(governor.of(sentence.text), written)
        finding = replace(finding, message=message)
    return with_governor(finding, span)


def _padded_to_borders(
    source: str, sentence: Passage, findings: list[tuple[Edit, Finding]]
) -> list[tuple[Edit, Finding]]:
    padded, limits = [], [*(finding.start for _, finding in findings), len(source)][1:]
    for (edit, finding), limit in zip(findings, limits, strict=True):
        span = Span(finding.start, finding.end)
        span, fixes = write_back.pad_to_border(source, sentence, span, finding.replacements, limit)
        padded.append((edit, with_fixes(replace(finding, end=span.end), fixes)))
    return padded


def _is_masked(sentence: Passage, span: Span) -> bool:
    return any(mask.overlaps(span) for mask, _ in sentence.masked)


def _is_about_the_writing(source: str, sentence: Passage, edit: Edit) -> bool:
    """It returns False for an edit that is an artefact of splitting, cleaning or masking."""
    span = Span(edit.start, edit.end)
    if any(x.start <= span.start < span.end <= x.end for x, _ in sentence.masked):
        return False
    # A mask tells how a name sounds, but not whether it takes an article.
    is_sound = {x.lower() for x in (span.of(sentence.text), *edit.replacements[:1])} == {"a", "an"}
    is_before_mask = _is_masked(sentence, Span(edit.start, edit.end + 2))
    if edit.code.endswith("DET") and is_before_mask and not is_sound:
        return False
    for fix in edit.replacements[:1]:
        recases = sentence.capitals and fix.lower() == span.of(sentence.text).lower()
        if recases or write_back.only_hyphenates(source, sentence, span, fix):
            return False
    return not _completes_a_fragment(sentence, edit)


def _completes_a_fragment(sentence: Passage, edit: Edit) -> bool:
    """It returns whether an edit treats a fragment as a sentence, by its capitals or first word."""
    if is_unspaced(edit.code) or edit.code.startswith(TERM) or not edit.replacements:
        return False
    if not sentence.fragment and _ENDS_A_SENTENCE.search(sentence.text):
        return False
    wrong, right = sentence.text[edit.start : edit.end], edit.replacements[0]
    opens = edit.start == 0 and (edit.code.startswith("M:") or right.lower() == wrong)
    return opens or right == wrong.lower()


def _candidate_ranges(text: str, edit: Edit) -> Iterator[tuple[Span, Fixes]]:
    """It yields the non-empty ranges that can carry an edit, with their fixes, best first."""
    start, end, fixes = edit.start, edit.end, edit.replacements
    if start < end:
        if set(fixes) == {""} and start + 1 < end and text[start] == text[end : end + 1] == " ":
            yield Span(start + 1, end + 1), fixes
        yield Span(start, end), fixes
        return
    if is_unspaced(edit.code):
        if (after := text[start : start + 1]).strip() not in ("", STAND_IN):
            yield Span(start, start + 1), tuple(fix + after for fix in fixes)
        if last := _CHARACTER_BEFORE.search(text, 0, start):
            yield Span(*last.span()), tuple(last[0] + fix for fix in fixes)
        return
    before, following = _WORD_BEFORE.search(text, 0, start), _WORD_AFTER.match(text, start)
    spaced = all(fix.startswith(" ") for fix in fixes)
    if following and spaced and following[0][0] == " " and text[start + 1].isalnum():
        # A new word goes with the next one; a mark goes with the one before.
        yield Span(start + 1, following.end()), tuple(fix[1:] + following[0] for fix in fixes)
    if before:
        yield Span(*before.span()), tuple(before[0] + fix for fix in fixes)
    if following:
        yield Span(*following.span()), tuple(fix + following[0] for fix in fixes)


def _with_gap(span: Span, edit: Edit, sentence: Passage) -> Span:
    return Span(min(span.start, edit.start), min(max(span.end, edit.start + 1), len(sentence.text)))
