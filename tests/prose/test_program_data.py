"""What a program holds as data is never prose, however much it looks like a comment."""

import pytest

from gec_lsp.prose.formats.table import sentences

# Each has DATA where a sentence must not be read. A real comment is put before and after it.
DATA = {
    ("python", "#"): [
        'a = {"k": """DATA"""}',
        'a = {\n    "k":\n    """DATA""",\n}',
        'a = lambda: """DATA"""',
        'a = (\n    "b" +\n\n    """DATA"""\n)',
        'a = (\n    "b"\n    """DATA"""\n)',
        'a = [\n    b,  # noqa\n    """DATA"""\n]',
        'a = b[1:"""DATA"""]',
        'a: """DATA""" = 1',
        'a = \\\n    """DATA"""',
        'def f():\n    """DATA""".split()',
        'def f():\n    """DATA""" % a',
        'def f():\n    """DATA""" if a else b',
        'def f():\n    f"""DATA"""',
        'def f():\n    b"""DATA"""',
        'def f(a:\n    """DATA"""\n): pass',
        'def f():\n    g()\n    """DATA"""',
        'if a:\n    """DATA"""',
        'a = (\n    """b \\"""\n# DATA\n"""\n)',
        'a = f"""{b["c"]}\n# DATA\n"""',
        'def p_sum(p):\n    """DATA"""',
    ],
    ("cython", "#"): ['a = {"k": """DATA"""}'],
    ("gdscript", "#"): ['var a = [\n"""DATA"""\n]', 'var a = """\n# DATA\n"""'],
    ("julia", "#"): [
        'a = [\n"""\nDATA\n"""\nb\n]',
        'a = f(\n"""DATA"""\n)',
        'a =\n"""DATA"""\nb = 1',
        'function f()\n"""DATA"""\nend',
        'a = raw"""\n# DATA\n"""',
        "a = ```\n# DATA\n```",
    ],
    ("emacs-lisp", ";;"): ['(defun f ()\n  "DATA")', '(setq a "\n;; DATA\n")'],
    ("clojure", ";;"): ['(defmethod f "DATA" [a] a)', '(defn f [] "DATA")'],
    ("common-lisp", ";;"): ['(defun f () "DATA")'],
    ("elixir", "#"): ['a = """\n# DATA\n"""', "a = ~S'''\n# DATA\n'''", "a = ~w(\n# DATA\n)"],
    ("javascript", "//"): [
        "a = <p>\n  // DATA\n</p>;",
        "a = <p>/* DATA */</p>;",
        "a = `${`\n// DATA\n`}`;",
        "if (a) /[//] DATA/.test(b);",
    ],
    ("jsx", "//"): ["a = <p>\n  // DATA\n</p>;", "a = <>b's // DATA\n</>;"],
    ("tsx", "//"): ["const a: B = <p>\n  // DATA\n</p>;", 'a = <p b="\n// DATA\n" />;'],
    ("typescript", "//"): ["const a = <B>c;\nd = `\n// DATA\n`;"],
    ("vue", None): [
        "<template>\n<p>\n// DATA\n</p>\n</template>",
        "<template><p>/* DATA */</p></template>",
        "<script>\nlet a = `\n// DATA\n`;\n</script>\n<h1>b</h1>\n<p>See a://b. DATA</p>",
        "<template>\n<p>{{ a }} // DATA\n</p>\n<b>c</b>\n// DATA\n</template>",
    ],
    ("docker", "#"): [
        "FROM a\nCOPY <<EOF /b\n# DATA\nEOF",
        'FROM a\nRUN <<-"EOF"\n\t# DATA\n\tEOF',
        "FROM a\nCOPY <<A <<B /c/\nd\nA\n# DATA\nB",
        "FROM a\nENV B=c # DATA",
        "FROM a\nLABEL b=c#DATA",
    ],
    ("bash", "#"): [
        "cat <<EOF\n# DATA\nEOF",
        'cat <<"EOF"\n# DATA\nEOF',
        "cat <<'END-IT'\nEND\n# DATA\nEND-IT",
        "cat <<EOF\nnot EOF yet\n# DATA\nEOF",
        "cat <<A <<B\nA\n# DATA\nB",
        "echo 'a\n# DATA\n'",
        "echo a#DATA",
        'a="$(echo "b # DATA")"',
        "a=$(cat <<-\\EOF\n\t# DATA\n\tEOF\n)",
        "echo $'a\\' # DATA'",
        "echo ${a#DATA}",
    ],
    ("fish", "#"): ["echo 'a\n# DATA\n'"],
    ("make", "#"): ["define A\n# DATA\nendef", 'a:\n\techo "b # DATA"', "A = b \\# DATA"],
    ("cmake", "#"): ["set(A [=[\n# DATA\n]=])", 'set(A "b \\"\n# DATA\n")'],
    ("ruby", "#"): [
        "a = <<~EOF\n  # DATA\nEOF",
        "f(<<~'A', <<~B)\nA\n  # DATA\nB",
        "a = %w[\n# DATA\n]",
    ],
    ("crystal", "#"): ["a = <<-EOF\n  # DATA\n  EOF"],
    ("perl", "#"): [
        "print <<EOF;\n# DATA\nEOF",
        "print <<~EOF;\n  # DATA\n  EOF",
        'f(<<"EOF", 1);\n# DATA\nEOF',
        "$a = q{\n# DATA\n};",
    ],
    ("php", "//"): [
        "$a = <<<EOF\n// DATA\n  EOF;",
        "f(<<<'EOF'\n  # DATA\n  EOF, 1);",
    ],
    ("terraform", "#"): ["a = <<-EOF\n  # DATA\n  EOF", 'a = "b \\" # DATA"'],
    ("puppet", "#"): ["$a = @(EOF)\n  # DATA\n  | EOF"],
    ("powershell", "#"): ['$a = @"\n# DATA\n"@', "$a = @'\n# DATA\n'@", "echo a#DATA"],
    ("yaml", "#"): [
        "a:\n  - b: |+2\n\n      # DATA\nc: d",
        "a: !b |\n  c\n\n  # DATA\nd: e",
        "a: |\n  # DATA\n  b",
        "- >-\n  b\n  # DATA",
        "a: b#DATA",
        "a: |\n{{- if .b }}\n  # DATA\n{{- end }}\n  # DATA\nc: d",
        "a:\n  - b: {{ .c | quote }}\n    d: >-\n      e\n  {{ end }}\n      # DATA\n    f: g",
        'a: "b\n  # DATA"',
    ],
    ("toml", "#"): ['a = """\n# DATA\n"""', "a = '''\n# DATA\n'''"],
    ("ini", "#"): ["[a]\nb = c ; DATA", "[a]\nb = c#DATA"],
    ("properties", "#"): ["a = b # DATA", "a = b \\\n  # DATA"],
    ("nixos", "#"): ["a = ''\n  # DATA\n'';"],
    ("lua", "--"): ["a = [==[\n-- DATA\n]==]"],
    ("sql", "--"): [
        r"VALUES ('Ann\'s'), ('Odd -- DATA');",
        r"VALUES ('the dogs\' -- DATA', 'a\\', 'b -- DATA');",
        r'VALUES ("a \" -- DATA");',
        r"SELECT REPLACE(a, '\', '/'), 'C:\', 'b -- DATA';",
        r"SELECT 'C:\';",
        "SELECT q'[it's -- DATA]';",
        "COPY a FROM stdin;\n1\t-- DATA\n\\.",
        "SELECT $$\n-- DATA\n$$;",
        "SELECT $a$ -- DATA\n$a$;",
        "SELECT '\n-- DATA\n';",
    ],
    ("haskell", "--"): ["a = [r|\n-- DATA\n|]", 'a = """\n-- DATA\n"""'],
    ("ocaml", None): ["let a = {|\n(* DATA *)\n|}", "let a = {b|(* DATA *)|b}"],
    ("splus", "#"): ['a <- r"(b "\n# DATA\n)"', "a <- '\n# DATA\n'"],
    ("erlang", "%"): ['A = """\n  "\n  % DATA\n  """.'],
    ("c", "//"): ['char *a = "b\\\n// DATA";', '#define A "b // DATA"', "#include <a//DATA>"],
    ("cpp", "//"): ['auto a = R"b(\n// DATA\n)b";', '#define A "/* DATA */"'],
    ("objective-c", "//"): ['#define A @"b // DATA"'],
    ("csharp", "//"): [
        'var a = $"{f("// DATA")}";',
        'var a = """\n// DATA\n""";',
        'var a = $$""""\n"""\n// DATA\n"""";',
        'var a = @"\n// DATA\n";',
        'var a = $@"\n// DATA\n";',
    ],
    ("java", "//"): ['String a = """\n// DATA\n""";'],
    ("kotlin", "//"): ['val a = "${f("// DATA")}"', 'val a = """\n// DATA\n"""'],
    ("scala", "//"): ['val a = s"${f("// DATA")}"', 'val a = s"""\n// DATA\n"""'],
    ("groovy", "//"): ["a = '''\n// DATA\n'''", "a = $/\n// DATA\n/$"],
    ("dart", "//"): ["var a = '${f('// DATA')}';", "var a = r'''\n// DATA\n''';"],
    ("swift", "//"): [
        'let a = "\\(f("// DATA"))"',
        'let a = """\n// DATA\n"""',
        'let a = #"b" // DATA"#',
    ],
    ("go", "//"): [
        "var a = `\n// DATA\n`",
        "func Example() {\n\tf()\n\t// Output:\n\t// DATA\n}",
        'package a\n/*\n#error \\\nDATA\n*/\nimport "C"',
    ],
    ("rust", "//"): ['let a = r#"b"\n// DATA\n"#;', 'let a = cr#"b"\n// DATA\n"#;'],
    ("zig", "//"): ["const a =\n    \\\\ // DATA\n;"],
    ("fsharp", "//"): ['let a = """\n// DATA\n"""'],
    ("nimrod", "#"): ['let a = """\n# DATA\n"""'],
    ("graphql", "#"): ['{ a(b: """\n# DATA\n""") }'],
    ("scss", "//"): ["a { b: url(//DATA); }"],
    ("less", "//"): ["a { b: url(//DATA); }"],
    ("vim", '"'): ['let a =<< trim END\n" DATA\nEND'],
    ("systemd", "#"): ["[A]\nB=c # DATA"],
    ("pony", "//"): ['let a = """\nDATA\n"""'],
    ("jsonnet", "//"): ["{ a: |||\n  // DATA\n||| }"],
    ("d", "//"): ['auto a = q"EOF\n// DATA\nEOF";', "auto a = `\n// DATA\n`;"],
    ("perl6", "#"): ["say q:to/END/;\n# DATA\nEND"],
    ("coffeescript", "#"): ['a = """\n# DATA\n"""'],
    ("elm", "--"): ['a = """\n-- DATA\n"""'],
    ("tcl", "#"): ['set a "\n# DATA\n"'],
}
# These end the program, so no comment can follow.
LAST = {
    "ruby": "__END__\n# DATA\n",
    "perl": "__DATA__\n# DATA\n",
    "php": "<?php f(); ?>\n// DATA\n",
    "bash": "cat <<EOF\n# DATA\n",
    "python": 'a = """\n# DATA\n',
}
ROWS = [(*key, source) for key, sources in DATA.items() for source in sources]
SENTENCE = "We saw the cat in the garden."


@pytest.mark.parametrize(("language", "marker", "data"), ROWS)
def test_data_is_not_read_and_the_comments_around_it_are(language, marker, data):
    comments = ["It is the first.", "It is the last."] if marker else []
    lines = [f"{marker} {comment}" for comment in comments]
    source = "\n".join([*lines[:1], data.replace("DATA", SENTENCE), *lines[1:], ""])
    assert [x.text for x in sentences(source, language)] == comments


@pytest.mark.parametrize(("language", "data"), LAST.items())
def test_nor_is_data_that_ends_the_file(language, data):
    assert sentences(data.replace(" DATA", f" {SENTENCE}"), language) == []
