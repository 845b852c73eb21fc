"""`gec-lsp pool` on one machine, with the shipped packs."""

import json
import re
import subprocess
from ipaddress import ip_address
from types import SimpleNamespace

import pytest

from tests.support.clusters import (
    RAYS_TOKEN,
    TOKEN,
    is_isolated,
    logs,
    question,
    ray_folder,
    request,
    running,
)
from tests.support.common import COMMAND, ROOT, run
from tests.support.editors import documented, environment, until

PORT, METRICS = 8123, 8124
URL = f"http://127.0.0.1:{PORT}"
# Enough mistakes that any pack finds some in each language.
TEXT = """# Résumé

🎉 The results was surprising, and the zebras has recieved a apple. She go to school every days.

This sentence is correct. We use the the `--fast` flag to to make it more faster.

我们明天要去图书馆学习，请你不要迟道。他跑的很快，我以经知到了。

这个涵数会返回一个字付串。请先按装软件，然后在在运行它。
"""
CHECK = "check", "-", "--input-format", "markdown", "--format", "json", "--sensitivity", "high"


@pytest.fixture(scope="module")
def local():
    """The local worker's findings. It builds the models, which the pool could not download."""
    status, output, errors = run(*CHECK, stdin=TEXT.encode())
    assert status == 1, errors
    found = json.loads(output)
    assert {x["code"].startswith("zh/") for x in found} == {False, True}
    return found


@pytest.fixture(scope="module")
def pool(local):
    command = [COMMAND, "pool", "--port", PORT, "--metrics-port", METRICS]
    with (
        ray_folder() as folder,
        running(command, folder / "pool.log", f"ready at {URL}") as process,
    ):
        yield SimpleNamespace(process=process, folder=folder)
        family = process.children(recursive=True)
        process.terminate()
        assert process.wait(120) == 0
        until(lambda: not any(x.is_running() and x.status() != "zombie" for x in family))


def test_check_finds_the_same_and_downloads_nothing(pool, local, tmp_path):
    status, output, errors = run(
        *CHECK, "--worker-url", URL, stdin=TEXT.encode(), GEC_LSP_CACHE=tmp_path
    )
    assert (status, json.loads(output)) == (1, local), errors
    assert not list(tmp_path.iterdir())


def test_neovim_finds_the_same(pool, local, tmp_path):
    (own := tmp_path / "own").mkdir()
    (own / "gec-lsp.toml").write_text(f'worker_url = "{URL}"\nsensitivity = "high"')
    (own / "token").write_text(f"{TOKEN}\n")
    (tmp_path / "init.lua").write_text(documented("lua"))
    (tmp_path / "report.md").write_text(TEXT)
    script = f"lua vim.schedule(function() dofile([[{ROOT / 'tests/pool/diagnostics.lua'}]]) end)"
    options = ["--headless", "--clean", "-n", "-u", "init.lua", "-c", f"let wanted = {len(local)}"]
    folders = {"GEC_LSP_CONFIG": str(own), "GEC_LSP_CACHE": str(tmp_path / "cache")}
    done = subprocess.run(
        ["nvim", *options, "report.md", "-c", script],
        cwd=tmp_path,
        env=environment(tmp_path) | folders | {"GEC_LSP_TOKEN": ""},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=600,
    )
    expected = [[x["line"], TEXT[x["start"] : x["end"]], x["code"]] for x in local]
    assert sorted(json.loads(done.stdout)) == sorted(expected), done.stderr
    assert not list((tmp_path / "cache").rglob("*.onnx"))


@pytest.mark.parametrize(
    ("body", "token", "status"),
    [
        (question("One."), None, 401),
        (question("One."), "wrong", 401),
        (question("One."), "é", 401),
        (b" " * 1_000_001, TOKEN, 413),
        ([b" " * 100_000] * 11, TOKEN, 413),  # In chunks, so it states no length.
        (question(*["One."] * 65), TOKEN, 413),
        (question("a" * 1001), TOKEN, 413),
        (b'{"version": 1, "sentences": ["my secret', TOKEN, 400),
        (b"\xff\xfe\xfd", TOKEN, 400),
        (b"[" * 100_000, TOKEN, 400),
        (b"[]", TOKEN, 400),
        (b"", TOKEN, 400),
        (question(sentences="my secret"), TOKEN, 400),
        (question(1), TOKEN, 400),
        (question("One.", urgent="yes"), TOKEN, 400),
        (question("One.", language="my secret"), TOKEN, 400),
        (question("One.", pack="/a/folder"), TOKEN, 400),
        (question("One.", version=2), TOKEN, 400),
    ],
    ids=lambda x: repr(x)[-30:],
)
def test_a_bad_request_is_refused_and_the_pool_goes_on(pool, body, token, status):
    found, text, _ = request(PORT, body=body, token=token)
    assert (found, json.loads(text).keys()) == (status, {"version", "error"})
    assert "secret" not in text
    assert request(PORT, body=question())[0] == 200


def test_a_wrong_token_gets_one_message(pool):
    status, _, errors = run(*CHECK, "--worker-url", URL, stdin=TEXT.encode(), GEC_LSP_TOKEN="no")
    assert status == 2 and errors.count(f"the pool at {URL} refused the token") == 1


def test_doctor_says_where_sentences_go(pool):
    status, output, _ = run("doctor", "--worker-url", URL)
    assert status == 0 and output.count(f"the pool at {URL}") == 2 and TOKEN not in output


def test_health_needs_no_token(pool):
    status, body, _ = request(PORT, "/health", token=None)
    replicas = json.loads(body)["replicas"]
    assert status == 200 and replicas["en"] >= 1 and replicas["zh"] >= 1


def test_metrics_and_logs_count_sentences_and_hold_none(pool):
    assert request(PORT, body=question("The zebras has my secret."))[0] == 200
    names = re.findall(r"^\| `(ray_\w+)`", (ROOT / "docs/pool.md").read_text(), re.MULTILINE)
    names.remove("ray_gec_refused_total")  # No queue has been full.

    def scraped():
        text = request(METRICS, "/metrics", token=RAYS_TOKEN)[1]
        return all(name in text for name in names) and text

    metrics = until(scraped)
    assert re.search(r'ray_gec_sentences_total\{.*deployment="english".*queue="bulk"', metrics)
    assert not re.search(f"zebras|my secret|图书馆|{TOKEN}", metrics + logs(pool.folder))


def test_only_replicas_listen_beyond_loopback_and_ray_asks_for_its_token(pool):
    def is_open(port):
        address = ip_address(port.laddr.ip.removeprefix("::ffff:"))
        return port.status == "LISTEN" and not address.is_loopback

    family = [pool.process, *pool.process.children(recursive=True)]
    exposed = [" ".join(x.cmdline()) for x in family if any(map(is_open, x.net_connections()))]
    assert [x for x in exposed if "ServeReplica" not in x] == []
    assert request(METRICS, "/metrics", token=None)[0] == 401


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--host", "0.0.0.0"], "to listen on 0.0.0.0, the pool needs a token in GEC_LSP_TOKEN"),
        (["--port", PORT], f"cannot listen at {URL}"),
        (["--address", "127.0.0.1:8125"], "cannot join the cluster at 127.0.0.1:8125"),
        (["--english-pack", "nowhere"], "nowhere is not a pack"),
        (["--replicas", 3, "--max-replicas", 2], "max_replicas must be at least"),
    ],
)
def test_it_refuses_to_start(pool, arguments, message):
    assert is_isolated()
    status, _, errors = run("pool", *arguments, GEC_LSP_TOKEN="")
    assert status == 2 and message in errors and errors.count("\n") == 1
