import http.server
import json
import shutil
import threading

import click
import pytest

from gec_lsp import CheckError, Finding
from gec_lsp.cli.files import inputs
from gec_lsp.cli.reports.formats import Checked, as_text
from gec_lsp.core.text import LineIndex
from gec_lsp.packs.manifest import find_pack
from tests.support.common import COMMAND, MENDED, MISTAKES, run

pytestmark = pytest.mark.usefixtures("checker")

WRONG = "She is an teacher.\n"


def test_the_text_report_looks_like_a_compilers(tmp_path):
    (tmp_path / "a.md").write_text(f"# Title\n\n{WRONG}")
    assert run("check", "a.md", cwd=tmp_path) == (
        1,
        "a.md:3:8: Use ‘a’ before ‘teacher’, which starts with a consonant sound. [R:DET]\n"
        "    3 | She is an teacher.\n"
        "      |        ^^ fix: ‘a’\n",
        "",
    )


def test_fix_mends_agreement_a_missing_word_and_spelling_in_one_file(tmp_path):
    (tmp_path / "a.md").write_text(MISTAKES)
    assert run("check", "--fix", "--unsafe-fixes", "a.md", cwd=tmp_path)[0] == 0
    assert (tmp_path / "a.md").read_text() == MENDED


def test_the_caret_allows_for_wide_characters_and_control_codes_stay_text():
    lines = LineIndex("中\t\x1b[2J an cat")
    finding = Finding(7, 9, "R:DET", "No.", ("a",), 1.0)
    _, line, caret = map(click.unstyle, as_text(Checked("a", lines, [finding]), 80))
    assert line == "    1 | 中  [2J an cat"
    assert caret == "      | " + " " * 8 + "^^ fix: ‘a’"


def test_json_counts_code_points_with_line_ends_untouched():
    status, output, _ = run("check", "--format", "json", "-", stdin=f"😀\r\n\r\n{WRONG}".encode())
    (row,) = json.loads(output)
    assert 0.5 < row.pop("confidence") <= 1
    assert len(row.pop("fingerprint")) == 16
    assert (status, row) == (
        1,
        {
            "path": "-",
            "start": 12,
            "end": 14,
            "line": 3,
            "column": 8,
            "code": "R:DET",
            "message": "Use ‘a’ before ‘teacher’, which starts with a consonant sound.",
            "replacements": ["a"],
            "safe": True,
        },
    )


def test_clean_input():
    assert run("check", "--format", "json", "-", stdin=b"She is a teacher.") == (0, "[]\n", "")
    assert run("check", "--input-format", "markdown", "-", stdin=f"    {WRONG}".encode()) == (
        0,
        "",
        "",
    )


def test_a_folder_gives_its_prose_files_and_cannot_supply_code(tmp_path):
    for name in ("b.txt", "docs/a.md", "c.png", ".git/d.md", "node_modules/e.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(WRONG)
    (tmp_path / "cattrs.py").write_text("raise SystemExit(9)")
    _, output, _ = run("check", "--format", "json", ".", cwd=tmp_path)
    assert [row["path"] for row in json.loads(output)] == ["b.txt", "docs/a.md"]


def test_a_file_that_cannot_be_checked_gets_one_line_and_the_rest_are_checked(tmp_path):
    (tmp_path / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    (tmp_path / "a.txt").write_text(WRONG)
    status, output, errors = run("check", "gone.md", "image.png", "a.txt", cwd=tmp_path)
    assert (status, output[:10]) == (2, "a.txt:1:8:")
    assert errors.splitlines() == [
        "gec-lsp: gone.md: No such file or directory",
        "gec-lsp: image.png: it has a NUL byte, so it is a binary file, or UTF-16 without a"
        " byte-order mark (for that, use --encoding utf-16-le)",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "text", ["Zoë’s café is “open”.\r\n", "🎉🎉 ∑∫ €€ ¯\\_(ツ)_/¯ é", "ab", ""]
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert inputs.decode("a.txt", inputs.read(str(tmp_path / "a.txt"))).text == text


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("It’s an test.", "cp1252", "save it as UTF-8"),
        ("我们明天去图书馆。", "gbk", "save it as UTF-8"),
        ("我們明天去圖書館。", "big5", "save it as UTF-8"),
        ("It is an test.", "utf-16-le", "UTF-16 without a byte-order mark"),
    ],
)
def test_other_encodings_are_named_not_guessed(tmp_path, text, encoding, message):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    with pytest.raises(CheckError, match=message):
        inputs.decode("a.txt", inputs.read(str(tmp_path / "a.txt")))


@pytest.fixture
def requests():
    return []


@pytest.fixture
def empty_hub(requests):
    class NotFound(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def only_error(*arguments, **environment):
    status, output, errors = run("check", *arguments, "-", stdin=WRONG.encode(), **environment)
    (line,) = errors.splitlines()
    assert (status, output) == (2, "")
    return line


def test_a_model_that_cannot_be_fetched(tmp_path, empty_hub):
    line = only_error(
        GEC_LSP_CACHE=tmp_path / "cache", HF_HUB_CACHE=tmp_path, HF_ENDPOINT=empty_hub
    )
    assert line.startswith("gec-lsp: cannot fetch FacebookAI/roberta-base (500 MB)")
    assert [path.suffix for path in (tmp_path / "cache").iterdir()] in ([], [".lock"])


def test_a_built_pack_needs_no_hub(tmp_path, empty_hub):
    assert (
        run("check", "-", stdin=WRONG.encode(), HF_HUB_CACHE=tmp_path, HF_ENDPOINT=empty_hub)[0]
        == 1
    )


def test_a_base_folder_without_the_model(tmp_path):
    assert "must hold FacebookAI/roberta-base" in only_error(
        GEC_LSP_CACHE=tmp_path, GEC_LSP_BASE=tmp_path
    )


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert "Set GEC_LSP_CACHE" in only_error(GEC_LSP_CACHE=tmp_path / "file" / "cache")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("heads.onnx", "", "heads.onnx is missing or not the expected file"),
        ("manifest.json", "{", "manifest.json is damaged"),
        ("manifest.json", '{"format": 99}', "newer format: upgrade gec-lsp"),
    ],
)
def test_a_damaged_pack(tmp_path, name, content, message):
    pack = shutil.copytree(find_pack("open"), tmp_path / "pack")
    (pack / name).write_text(content)
    assert message in only_error("--english-pack", pack, GEC_LSP_CACHE=tmp_path)


def test_download_makes_a_language_ready_for_going_offline(tmp_path, empty_hub):
    assert run("download", "--language", "en") == (0, "English (open) is ready.\n", "")
    empty = {"GEC_LSP_CACHE": tmp_path, "HF_HUB_CACHE": tmp_path, "HF_ENDPOINT": empty_hub}
    status, output, errors = run("download", "--language", "en", **empty)
    assert (status, output) == (2, "")
    assert errors.startswith("gec-lsp: English (open): cannot fetch FacebookAI/roberta-base")


def doctor(*arguments, **options):
    status, output, errors = run("doctor", "--language", "en", *arguments, **options)
    assert errors == ""
    return status, [" ".join(line.split()) for line in output.splitlines()]


def test_doctor_names_the_source_of_each_setting_and_what_is_wrong(tmp_path):
    file = tmp_path / "gec-lsp.toml"
    file.write_text('dialect = "british"\nignore = ["M:"]\nsensitivty = "low"\n')
    status, lines = doctor("--ignore", "U:", "--device", "cpu", tmp_path)
    assert status == 1
    assert f'dialect "british" (from {file})' in lines
    assert f'ignore ["M:", "U:"] (from {file}, then a flag)' in lines
    assert {'sensitivity "normal"', f"pack {find_pack('open')}", "state ready"} <= {*lines}
    assert "device cpu" in lines
    assert lines[-2:] == ["Problems", f"{file}: there is no setting 'sensitivty': try sensitivity"]


def test_doctor_downloads_nothing(tmp_path, empty_hub, requests):
    empty = {"GEC_LSP_CACHE": tmp_path, "HF_HUB_CACHE": tmp_path, "HF_ENDPOINT": empty_hub}
    status, lines = doctor(cwd=tmp_path, **empty)
    assert (status, lines[-1], requests) == (0, "Nothing is wrong.", [])
    assert any(line.startswith("state not downloaded") for line in lines)
    assert {f"folder {tmp_path}", "size 0 MB"} <= {*lines}


def test_doctor_finds_a_model_that_cannot_be_built(tmp_path):
    status, lines = doctor(cwd=tmp_path, GEC_LSP_CACHE=tmp_path, GEC_LSP_BASE=tmp_path)
    assert status == 1
    assert "must hold FacebookAI/roberta-base" in lines[-1]


def test_doctor_finds_a_gpu_that_cannot_be_used(tmp_path):
    status, lines = doctor("--device", "cuda", cwd=tmp_path, CUDA_VISIBLE_DEVICES="")
    assert (status, "device cpu" in lines) == (1, True)
    assert "the GPU cannot be used" in lines[-1]


def test_the_worker_command_serves_another_gec_lsp(tmp_path):
    settings = f"cache = false\nworker_command = {json.dumps([COMMAND, 'worker'])}"
    (tmp_path / "gec-lsp.toml").write_text(settings)
    status, output, errors = run("check", "-", stdin=WRONG.encode(), GEC_LSP_CONFIG=tmp_path)
    assert (status, output[:6], errors) == (1, "-:1:8:", "")


def test_a_very_long_sentence_has_its_mistakes_found_at_both_ends():
    middle = "the room is small and the window faces the garden, " * 9
    text = f"She is an teacher, {middle}and he is an doctor."
    rows = json.loads(run("check", "--format", "json", "-", stdin=text.encode())[1])
    assert {7, text.index("an doctor")} <= {x["start"] for x in rows if x["replacements"] == ["a"]}
