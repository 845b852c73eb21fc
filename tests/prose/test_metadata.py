"""Prose in front matter, OpenAPI, Typst's arguments and gettext."""

import json
import random
import re
import tomllib

import pytest
import yaml

from gec_lsp.prose.formats.table import format_of, sentences
from gec_lsp.prose.options import Options
from gec_lsp.prose.unread import unread
from tests.prose.test_format_properties import PIECES
from tests.prose.test_formats import sentences_in
from tests.support.common import random_text
from tests.support.fixing import corrected, found

API = "openapi: 3.1.0\n"
ROWS = [
    ("markdown", "---\nTitle: A cat\ntags: [a b]\nx:\n  title: no\n---\nBody.", "A cat|Body."),
    ("markdown", "---\n'title': &a !!str 'It''s `so`' # no\nslug: *a\n---", "It's X"),
    ("markdown", '---\nexcerpt: "🎉 A \\"b\\"\\x20c\\\n  d\n  e"\n...', '🎉 A "b" cd e'),
    (
        "markdown",
        "---\nabstract: |-  # no\n\n  One\n  two.\n\n      code\n\n  Three.\n---",
        "One two.|Three.",
    ),
    ("markdown", "---\ntitle:\nsummary: >\ndescription: [a b]\n---", ""),
    ("markdown", "---\n# gec: off\ntitle: No\n# gec: on\nsummary: Yes\n---", "Yes"),
    ("mdx", "---\ndescription: One\n  two.\n---\n\nBody.", "One two.|Body."),
    ("html", "---\nlayout: post\ntitle: A cat\n---\n<p>Body.", "A cat|Body."),
    ("markdown", '+++\ntitle = "é \\"a\\""\nslug = "b c"\n[x]\ntitle = "no"\n+++', 'é "a"'),
    (
        "markdown",
        "+++\nsummary = '''\nOne\ntwo.''' # no\nx.title = 'no'\ntitle = ''\n+++",
        "One two.",
    ),
    ("yaml", "name: a\ndescription: Not an API.\nx: {openapi: 3}", ""),
    (
        "yaml",
        API + "# A note.\ninfo:\n  description: |\n    # Use\n    Run `a`.",
        "A note.|Use|Run X.",
    ),
    ("yaml", API + "a:\n  responses:\n    default:\n      description: Yes", "Yes"),
    ("yaml", API + "a:\n  parameters:\n  - {name: no, description: Yes}", "Yes"),
    ("yaml", API + "properties:\n  example: {description: Yes}\n  description: {type: no}", "Yes"),
    ("yaml", API + "examples:\n  a: {summary: Yes, value: {summary: no}}", "Yes"),
    ("yaml", API + "example: {summary: a}\nexamples: [summary: b]\nx-a: {summary: c}", ""),
    (
        "openapi",
        '{"info": {\n\t"summary": "A \\ud83c\\udf89\\n\\n- b\\/c"}, "swagger": "2.0"}',
        "A �|b/c",
    ),
    (
        "typst",
        '#show: a.with(title: "A \\"b\\"", author: "no", abstract: "One\n two.")',
        'A "b"|One two.',
    ),
    (
        "typst",
        '#heading(level: 2, "A cat")\n#a((heading: "A dog", short-title: "no"))',
        "A cat|A dog",
    ),
    ("typst", '#show a.where(title: "no"): b\n#a(title: "no)\n\nYes.', "Yes."),
    (
        "gettext",
        '#. no\nmsgctxt "no"\nmsgid ""\n"One "\n"two."\nmsgid_plural "Many"\n#~ msgid "no"',
        "One two.|Many",
    ),
    (
        "gettext",
        'msgid "Move %(a)s, %2$-3d and {b} to <b>%s</b> by 5%%."',
        "Move X, X and X to X by 5%.",
    ),
    ("gettext", 'msgid "Sa&ve it\\n  -a   show all\\nof it\\n"', "X it|show all of it"),
    ("gettext", 'msgid ""\nmsgstr "Language: en_GB\\n"\nmsgid "a"\nmsgstr[0] "Colour"', "a|Colour"),
    ("gettext", 'msgid ""\nmsgstr "Language: ja\\n"\nmsgid "Save"\nmsgstr "保存"', "Save"),
    (
        "gettext",
        'msgid "Save"\nmsgstr "保存"\nmsgid "Open"\nmsgstr "Datei öffnen"',
        "Save|保存|Open",
    ),
    ("gettext", '# gec: off\nmsgid "No"\n# gec: on\nmsgid "Yes"', "Yes"),
]


@pytest.mark.parametrize(("format", "source", "expected"), ROWS)
def test_sentences(format, source, expected):
    for saved in (source, "\ufeff" + source.replace("\n", "\r\n")):
        assert sentences_in(saved, format) == expected


@pytest.mark.parametrize(
    ("format", "source", "safe"),
    [
        ("markdown", "---\ntitle: On teh cat\nsummary: On teh cat\n---", [False, True]),
        ("markdown", "+++\ntitle = 'On teh cat'\nsummary = 'On teh cat'\n+++", [False, True]),
        ("typst", '#a(title: "On teh cat", abstract: "On teh cat")', [False, True]),
        ("gettext", 'msgid "On teh cat"\nmsgstr "Not teh cat"', [False, True]),
    ],
)
def test_no_fix_of_a_title_or_a_key_is_safe(format, source, safe):
    assert [x.safe for x in found(source, format, {"teh": "the"})] == safe


@pytest.mark.parametrize(
    ("value", "fix", "expected"),
    [
        ("'It cat go'", "can't", "'It can''t go'"),
        ('"It cat go"', '"a"', '"It \\"a\\" go"'),
        ("It cat go", "can't", "It can't go"),
        ("It cat go", "is:", None),
        ("cat", "No", None),
        ("cat go", '"a"', None),
    ],
)
def test_a_fix_is_quoted_as_its_value_is(value, fix, expected):
    page = "---\ntitle: {}\n---\n".format
    assert corrected(page(value), "markdown", {"cat": fix}) == page(expected or value)


def test_a_projects_patterns_and_directives_see_the_whole_file():
    source = "---\ntitle: Skipped\nsummary: Yes\nexcerpt: Ignored # gec: ignore\n---\n"
    found = sentences(source, "markdown", Options(skip_patterns=("^title: .*$",)))
    assert [(x.text, any(x.suppressions)) for x in found] == [("Yes", False), ("Ignored", True)]


@pytest.mark.parametrize(
    ("format", "source", "count"),
    [
        ("markdown", "---\na: b: c\ntitle: A cat\n---", 1),
        ("markdown", "---\ntitle: A cat\na: b: c\n---", 0),
        ("markdown", "+++\ntitle = 'A cat\n+++", 1),
        ("markdown", "+++\ntitle = 'A cat'\n+++", 0),
        ("yaml", API + "a: b: c\nsummary: A cat", 1),
        ("yaml", API + "a: " + "[" * 200 + "summary: A cat" + "]" * 200, 1),
        ("yaml", API + "summary: A cat", 0),
        ("yaml", "a: b: c\nsummary: A cat", 0),
    ],
)
def test_what_a_syntax_error_hides_is_counted(format, source, count):
    assert len(list(unread(source, format, Options(), []))) == count


def test_json_has_a_format_only_if_it_describes_an_api():
    assert format_of("a.json", text=lambda: '{"openapi" : "3.0.0"}') == "openapi"
    assert format_of("a", "json", lambda: '{"swagger": "2.0"}') == "openapi"
    assert format_of("a.json", text=lambda: '{"description": "A cat"}') is None


def in_yaml(rng, data):
    style = rng.choice([None, None, "'", '"', "|", ">"])
    flow = rng.random() < 0.3
    return yaml.safe_dump(data, default_style=style, default_flow_style=flow, width=20)


def in_toml(rng, data):
    quotes = rng.choice(['"', '"""', "'", "'''"])
    plain = {k: v for k, v in data.items() if not re.search(r"""["'\\\n]""", v)}
    strings = {k: quotes + v + quotes if k in plain else json.dumps(v) for k, v in data.items()}
    return "".join(f"{key} = {string}\n" for key, string in strings.items())


def in_gettext(rng, data):
    return "msgctxt {}\nmsgid {}\n".format(*map(json.dumps, (data["slug"], data["summary"])))


def from_gettext(text):
    slug, summary = (json.loads(x.split(" ", 1)[1]) for x in text.splitlines())
    return {"openapi": "3.1.0", "slug": slug, "summary": summary}


# A format, what goes around the data, and how to write and read that.
WRITERS = {
    "YAML front matter": ("markdown", "---\n{}---\n", in_yaml, yaml.safe_load),
    "TOML front matter": ("markdown", "+++\n{}+++\n", in_toml, tomllib.loads),
    "OpenAPI in YAML": ("yaml", "{}", in_yaml, yaml.safe_load),
    "OpenAPI in JSON": ("openapi", "{}", lambda rng, data: json.dumps(data), json.loads),
    "gettext": ("gettext", "{}", in_gettext, from_gettext),
}
WORDS = ["teh", "teh", "cat", "sat", "it's", '"so"', "café", "on,", "a:", "mat.", "\\", "\n\n"]
FIXES = ["the", "can't", '"the"', "the,", "the:", "# the", "the\\", "{the}", "'", "no"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_parser_reads_the_same_data_but_for_the_fixes(name):
    (format, around, write, read), rng, made = WRITERS[name], random.Random(name), 0
    before, after = around.split("{}")
    for _ in range(80):
        text = " ".join(["We", *rng.choices(WORDS, k=rng.randint(0, 8))][rng.random() < 0.3 :])
        data, fix = {"openapi": "3.1.0", "slug": text, "summary": text}, rng.choice(FIXES)
        source = around.format(write(rng, data)).replace("\n", rng.choice(["\n", "\r\n"]))
        new = corrected(source, format, {"teh": fix}).replace("\r", "")
        result = read(new.removeprefix(before).removesuffix(after))
        allowed = re.escape(text).replace("teh", f"(?:teh|{re.escape(fix)})")
        assert re.fullmatch(allowed, result["summary"]), source
        assert result | {"summary": text} == data, source
        made += result["summary"] != text
    assert made > 15


@pytest.mark.parametrize("format", sorted({x[0] for x in ROWS}))
def test_any_damage_leaves_sentences_that_lie_apart(format):
    rng, examples = random.Random(format), [x[1] for x in ROWS if x[0] == format]
    for _ in range(150):
        source = rng.choice(examples)
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(source))
            source = source[:at] + random_text(rng, 2, PIECES) + source[at + rng.randint(0, 3) :]
        letters = [
            (start, end)
            for x in sentences(source, format)
            for character, start, end in zip(x.text, x.starts, x.ends, strict=True)
            if character in "aeiou"
        ]
        assert len(set(letters)) == len(letters), source
        assert all(0 <= start < end <= len(source) for start, end in letters), source
        corrected(source, format, {"[Ye]": "'"})
