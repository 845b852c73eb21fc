"""The SIGHAN spelling tasks' files, 2013 to 2015."""

from pathlib import Path

from gec_lsp.core.errors import CheckError
from gec_lsp.engines.chinese.tags import Mistake
from gec_lsp.lab.corpora.units import Element, Unit, elements, lines, read_damaged, read_inputs


def _unit(name: str, text: str, marked: list[Element]) -> Unit:
    """It returns a unit. Each mark gives a phrase, its correction and a rough position."""
    mistakes = set()
    for element in marked:
        wrong = element.child("WRONG") or ""
        right = element.child("CORRECTION") or element.child("CORRECT") or ""
        near = int(element.attributes.get("location") or element.attributes["wrong_position"])
        start = text.find(wrong, max(near - len(wrong) - 1, 0))
        if start >= 0 and len(wrong) == len(right):
            mistakes |= {
                Mistake(start + index, start + index + 1, "C", character)
                for index, character in enumerate(right)
                if character != wrong[index]
            }
    return Unit(name, text, tuple(sorted(mistakes)))


def read_corpus(path: Path) -> list[Unit]:
    sgml, units = read_damaged(path), []
    for document in elements(sgml, "DOC"):
        marked = list(elements(document.body, "MISTAKE"))
        units.append(_unit(document.attributes["Nid"], document.child("P") or "", marked))
    for essay in elements(sgml, "ESSAY"):
        for passage in elements(essay.body, "PASSAGE"):
            name = passage.attributes["id"]
            marked = [x for x in elements(essay.body, "MISTAKE") if x.attributes["id"] == name]
            units.append(_unit(name, passage.body, marked))
    return units


def read_test(inputs: Path, truth: Path) -> list[Unit]:
    mistakes = {}
    for place, line in lines(truth):
        name, *fields = line.replace(",", " ").split()
        pairs = zip(fields[::2], fields[1::2], strict=False)  # A correct unit has a lone 0.
        try:
            mistakes[name] = tuple(Mistake(int(at) - 1, int(at), "C", x) for at, x in pairs)
        except ValueError as error:
            raise CheckError(f"{place}: expected an id, then positions and characters") from error
    return [unit._replace(mistakes=mistakes.get(unit.id, ())) for unit in read_inputs(inputs)]


def read_confusions(path: Path) -> dict[str, str]:
    """It returns the characters that look like each character."""
    rows = (line.strip().partition(",") for _, line in lines(path))
    return {character: others for character, _, others in rows}
