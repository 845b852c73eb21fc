"""What a Serve config file is refused for, before Ray is asked for anything."""

import pytest

from gec_lsp.core.errors import CheckError


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # Ray's, about its use of pydantic.
@pytest.mark.parametrize(
    ("token", "args", "message"),
    [
        ("", {}, "needs a token in GEC_LSP_TOKEN"),
        ("token", {"replica": 2}, "replica"),
        ("token", {"threads": "many"}, "args.threads"),
        ("token", {"threads": 0}, "threads must be at least 1"),
        ("token", {"gpu_share": 2}, "gpu_share must be over 0 and at most 1"),
        ("token", {"packs": {"fr": "open"}}, "args.packs"),
        ("token", {"packs": {}}, "at least one language"),
    ],
)
def test_a_bad_config_is_refused(token, args, message, monkeypatch):
    from gec_lsp.pool import application  # Here, so that other tests do not pay for Ray's import.

    monkeypatch.setenv("GEC_LSP_TOKEN", token)
    monkeypatch.delattr(application, "ray")  # Even a failure must start none of its processes.
    with pytest.raises(CheckError, match=message):
        application.build(args)
