"""What a Serve config file is refused for, and what it deploys. No cluster runs."""

from unittest.mock import Mock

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


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_device_and_the_size_do_not_come_from_a_head_node_alone(monkeypatch):
    from gec_lsp.pool import application

    states, deployments = iter([{}, {}, {"CPU": 1, "GPU": 1}, {}]), {}

    def deployment(kind, name, **settings):
        deployments[name] = settings
        return Mock()

    monkeypatch.setattr(application, "ray", Mock(cluster_resources=lambda: next(states)))
    monkeypatch.setattr(application, "serve", Mock(deployment=deployment))
    monkeypatch.setattr(application.time, "sleep", lambda seconds: None)
    application.application(application.Options(), None)
    assert deployments["english"]["ray_actor_options"]["num_gpus"] == 0.5
    assert deployments["chinese"]["ray_actor_options"]["num_gpus"] == 0
    assert deployments["english"]["autoscaling_config"]["max_replicas"] > 2
    monkeypatch.setattr(application, "WAIT_FOR_WORKERS", -1)
    with pytest.raises(CheckError, match="set it to cpu or cuda"):
        application.application(application.Options(), None)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_proxy_that_does_not_start_gets_one_message(monkeypatch):
    from ray import serve

    from gec_lsp.pool import cluster

    monkeypatch.setattr(serve, "start", Mock(side_effect=TimeoutError("not available after 60s")))
    with pytest.raises(CheckError, match="proxy did not start: not available after 60s"):
        cluster._start_serve(cluster.Endpoint("127.0.0.1", 8000))
