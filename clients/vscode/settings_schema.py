"""Writes the server's settings into package.json. Run it after a change to `Settings`.

VS Code drops a choice that equals the default, and cannot show what a project's file says. So no
default here is a value: each means "inherit".
"""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from gec_lsp.config.configuration import CUMULATIVE
from gec_lsp.config.settings import DESCRIPTIONS, Settings
from gec_lsp.config.sources import COMMANDS, PATHS
from gec_lsp.core.languages import LANGUAGES

MANIFEST = Path(__file__).with_name("package.json")

# For each setting with choices: each choice's label and description.
CHOICES: dict[str, dict[object, tuple[str, str]]] = {
    "sensitivity": {
        "low": ("Low", "Only the surest findings."),
        "normal": ("Normal", "A balance of mistakes found and false alarms."),
        "high": ("High", "More findings, and more false alarms."),
    },
    "languages": {code: (x.name, f"Check {x.name}.") for code, x in LANGUAGES.items()},
    "dialect": {
        "either": ("Either", "Accept both ‘color’ and ‘colour’."),
        "american": ("American", "Change ‘colour’ to ‘color’."),
        "british": ("British", "Change ‘color’ to ‘colour’."),
    },
    "chinese_spacing": {
        "consistent": ("Consistent", "Follow what each document mostly does."),
        "always": ("Always", "Change ‘用Go写’ to ‘用 Go 写’."),
        "never": ("Never", "Change ‘用 Go 写’ to ‘用Go写’."),
    },
    "severity": {
        "error": ("Error", "A red squiggle."),
        "warning": ("Warning", "A yellow squiggle."),
        "information": ("Information", "A blue squiggle."),
        "hint": ("Hint", "Three dots, and no entry under Problems."),
    },
    "check_on": {
        "type": ("While typing", "Check after each pause in typing."),
        "save": ("On save", "Check when a file is opened or saved."),
    },
    "device": {
        "auto": ("Automatic", "A GPU if one can be used, or else the CPU."),
        "cpu": ("CPU", "Always the CPU."),
        "cuda": ("GPU", "An NVIDIA GPU, which needs the server's gpu extra."),
    },
    "cache": {
        True: ("On", "Keep results on disk, so that a file is checked at once when opened again."),
        False: ("Off", "Keep results in memory only."),
    },
}
EXAMPLES = {
    "ignore": "For example, `punctuation` or `M:PUNCT`.",
    "select": "For example, `spelling` or `R:VERB`.",
    "terms": 'For example, `{"word": "Github", "replacement": "GitHub"}`.',
    "overrides": 'For example, `{"paths": ["drafts/"], "sensitivity": "low"}`.',
    "worker_command": "One argument an item, such as `ssh`, `gpubox`, `gec-lsp`, `worker`.",
    "worker_url": "Your sentences are sent there.",
}
# The editor is to agree with CI, so only a settings file names the baseline.
NOT_FOR_EDITORS = {"baseline"}


def updated(manifest: dict[str, Any]) -> dict[str, Any]:
    properties, restricted = {}, []
    for order, setting in enumerate(x for x in fields(Settings) if x.name not in NOT_FOR_EDITORS):
        entry = _entry(setting.name, setting.type, getattr(Settings(), setting.name))
        entry["order"] = order
        # The Settings page makes a label of a key: "Check On" of checkOn, "Check_on" of check_on.
        key = "gec-lsp." + re.sub("_(.)", lambda x: x[1].upper(), setting.name)
        alias = {**entry, "markdownDeprecationMessage": f"This still works, but use `#{key}#`."}
        both = {f"gec-lsp.{setting.name}": alias} | {key: entry}
        properties |= both
        restricted += list(both) if setting.name in PATHS else []
    manifest["contributes"]["configuration"][0]["properties"] = properties
    manifest["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"] = restricted
    return manifest


def _entry(name: str, kind: Any, default: object) -> dict[str, object]:
    source = "your own `gec-lsp.toml`" if name in COMMANDS else "`gec-lsp.toml`"
    fallback = f", or else is `{json.dumps(default)}`" if default and kind is not bool else ""
    unset = f"If empty, it follows {source}{fallback}."
    entry: dict[str, object]
    if kind is bool or get_origin(kind) is Literal:
        label = CHOICES[name][default][0]
        inherit = {"inherit": ("Inherit", f"What gec-lsp.toml says, or else: {label}.")}
        entry = _choices(inherit | _described(name, kind)) | {"default": "inherit"}
        entry["type"], unset = ["string", "boolean"] if kind is bool else "string", ""
    elif get_origin(kind) is tuple:
        entry = {"type": "array", "items": _item(name, get_args(kind)[0]), "default": []}
        entry |= {"uniqueItems": True} if name in CHOICES else {}  # It makes them tick boxes.
        if name in CUMULATIVE:
            unset = f"These add to those of {source}."
    elif get_origin(kind) in (dict, Mapping):
        values = {"type": "string", "enum": list(get_args(get_args(kind)[1]))}
        entry = {"type": "object", "additionalProperties": values, "default": {}}
        unset = f"These add to those of {source}."
    elif kind is str:
        entry = {"type": "string", "default": ""}
    else:
        entry = {"type": ["number", "null"], "minimum": 0, "default": None}
    text = " ".join(filter(None, (DESCRIPTIONS[name], EXAMPLES.get(name), unset)))
    scope = "machine" if name in COMMANDS else "resource"
    return entry | {"scope": scope, "markdownDescription": text}


def _item(name: str, kind: Any) -> dict[str, object]:
    if get_origin(kind) is Literal:
        return {"type": "string"} | _choices(_described(name, kind))
    return {"type": "string" if kind is str else "object"}


def _described(name: str, kind: Any) -> dict[Any, tuple[str, str]]:
    return {x: CHOICES[name][x] for x in ((True, False) if kind is bool else get_args(kind))}


def _choices(described: Mapping[Any, tuple[str, str]]) -> dict[str, object]:
    labels, descriptions = map(list, zip(*described.values(), strict=True))
    return {"enum": list(described), "enumItemLabels": labels, "enumDescriptions": descriptions}


if __name__ == "__main__":
    manifest = updated(json.loads(MANIFEST.read_bytes()))
    MANIFEST.write_bytes(json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n")
