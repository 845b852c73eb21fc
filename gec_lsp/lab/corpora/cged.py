"""The CGED shared tasks' files, 2014 to 2018, and the TOCFL learner corpus behind them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.chinese.tags import Kind, Mistake
from gec_lsp.lab.corpora.units import Element, Unit, elements, lines, read_damaged, read_inputs

_KINDS: dict[str, Kind] = {"R": "R", "M": "M", "S": "S", "D": "D", "W": "D"}
_NAMES_OF_2015 = {"R": "Redundant", "M": "Missing", "S": "Selection", "D": "Disorder"}


class Answer(NamedTuple):
    """A line of a truth file or a submission. Offsets count from 1 and include the end."""

    start: int
    end: int
    kind: Kind
    fixes: tuple[str, ...] = ()


Answers = Mapping[str, Sequence[Answer]]  # By unit. A correct unit has none.


def _kind(name: str | None) -> Kind:
    return _KINDS[(name or "")[:1].upper()]


def _mistake(start: int, end: int, kind: Kind, fix: str | None = None) -> Mistake:
    return Mistake(start - 1, start - 1 if kind == "M" else end, kind, "" if kind == "R" else fix)


def _located(element: Element, fix: str | None = None) -> Mistake:
    start, end = (int(element.attributes[name]) for name in ("start_off", "end_off"))
    return _mistake(start, end, _kind(element.attributes.get("type") or element.child("TYPE")), fix)


def _difference(text: str, correction: str, kind: Kind) -> Mistake:
    """It returns the one mistake by which the texts differ, since 2014 gives no offsets."""
    start = Prefix.similarity(text, correction)
    kept = Postfix.similarity(text[start:], correction[start:])
    end, fix = len(text) - kept, correction[start : len(correction) - kept]
    if kind == "S" and (start == end or not fix):  # A word lacks a character, or has one too many.
        before = text[max(start - 1, 0) : start]
        return Mistake(start - len(before), end, kind, before + fix)
    if (kind == "M" and start < end) or (kind == "R" and fix):  # More than one place changed.
        return _mistake(start + 1, end, kind)
    return Mistake(start, end, kind, fix)


def _with_fix(mistake: Mistake, text: str, correction: str | None) -> Mistake:
    """It returns the mistake with its fix, if the corrected text has one in the same context."""
    if mistake.fix is not None or correction is None:
        return mistake
    wrong = mistake.span.of(text)
    size = f"{{{len(wrong)}}}" if mistake.kind == "D" else "{1,6}?"
    for reach in (3, 2, 1):
        before = re.escape(text[max(mistake.start - reach, 0) : mistake.start]) or "^"
        after = re.escape(text[mistake.end : mistake.end + reach]) or "$"
        fixes = re.findall(f"{before}(\\w{size}){after}", correction)
        if len(fixes) == 1 and fixes[0] != wrong:
            reorders = sorted(fixes[0]) == sorted(wrong)
            return mistake._replace(fix=fixes[0]) if mistake.kind != "D" or reorders else mistake
    return mistake


def _document(document: Element) -> Unit:
    """It returns the unit of a <DOC>, the format of 2015 and later."""
    unit = next(elements(document.body, "SENTENCE"), None) or next(elements(document.body, "TEXT"))
    marked = [*elements(document.body, "MISTAKE"), *elements(document.body, "ERROR")]
    correction = document.child("CORRECTION")
    mistakes = (
        _difference(unit.body, correction, _kind(element.child("TYPE")))
        if correction and element.attributes.get("start_off") == ""  # As once in 2015.
        else _with_fix(_located(element), unit.body, correction)
        for element in marked
    )
    return Unit(unit.attributes["id"], unit.body, tuple(dict.fromkeys(mistakes)), correction)


def _essay(essay: Element) -> Iterator[Unit]:
    marked = list(elements(essay.body, "MISTAKE"))
    for sentence in elements(essay.body, "SENTENCE"):  # 2014
        name, text = sentence.attributes["id"], sentence.body
        mistake = next((x for x in marked if x.attributes["id"] == name), None)
        if mistake and (correction := mistake.child("CORRECTION")) and correction != text:
            difference = _difference(text, correction, _kind(mistake.child("TYPE")))
            yield Unit(name, text, (difference,), correction)
        else:
            yield Unit(name, text)
    for number, paragraph in enumerate(elements(essay.body, "P"), 1):  # TOCFL
        mistakes = tuple(
            _located(x, None if x.child("CORRECTION") == "null" else x.child("CORRECTION"))
            for x in marked
            if int(x.attributes["paragraph"]) == number and x.child("TYPE")
        )
        yield Unit(f"{essay.attributes['id']}:{number}", paragraph.body, mistakes)


def read_corpus(path: Path) -> list[Unit]:
    """It returns every unit of an SGML file of any year, in order."""
    sgml, units = read_damaged(path), []
    try:
        for document in elements(sgml, "DOC"):
            units.append(_document(document))
        for essay in elements(sgml, "ESSAY"):
            units += _essay(essay)
    except (KeyError, ValueError, StopIteration) as error:
        raise CheckError(
            f"{path}: unit {len(units) + 1} needs a text with an id, and for each error its"
            " start_off, its end_off and a type out of R, M, S and W"
        ) from error
    if not units:
        raise CheckError(f"{path}: there is no <DOC> or <ESSAY> in the CGED format")
    return units


def read_answers(path: Path) -> dict[str, list[Answer]]:
    answers: dict[str, list[Answer]] = {}
    for place, line in lines(path):
        name, *fields = (field.strip() for field in line.split(","))
        found = answers.setdefault(name, [])
        try:
            if len(fields) == 1 and fields[0] in _NAMES_OF_2015.values():  # 2014 has no offsets.
                found.append(Answer(0, 0, _kind(fields[0])))
            elif fields[0].lower() not in ("correct", ""):  # 2018 has three blank answers.
                fixes = tuple(filter(None, fields[3:]))
                found.append(Answer(int(fields[0]), int(fields[1]), _kind(fields[2]), fixes))
        except (IndexError, KeyError, ValueError) as error:
            raise CheckError(
                f"{place}: expected an id and “correct”, or an id, a start, an end and a type"
            ) from error
    return answers


def read_test(inputs: Path, truth: Path) -> list[Unit]:
    answers = read_answers(truth)
    return [
        unit._replace(
            mistakes=tuple(
                _mistake(x.start, x.end, x.kind, next(iter(x.fixes), None))
                for x in answers.get(unit.id, ())
            )
        )
        for unit in read_inputs(inputs)
    ]


def submission(answers: Answers, *, of_2015: bool) -> Iterator[str]:
    """It yields the lines of a submission to the shared task."""
    for name, found in answers.items():
        if not found:
            yield f"{name}, correct"
        for start, end, kind, fixes in found:
            later = [kind.replace("D", "W"), *(fixes if kind in "MS" else ())]
            yield ", ".join(
                [name, str(start), str(end), *([_NAMES_OF_2015[kind]] if of_2015 else later)]
            )
