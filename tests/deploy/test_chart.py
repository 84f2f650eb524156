"""The Helm chart, rendered, and the real server on what a pod would be given."""

import json
import re
import secrets
import shutil
import sqlite3
import subprocess
from contextlib import closing
from typing import Any

import pytest
import yaml
from programs import AKIN, ROOT, eventually, run

import akin

CHART = ROOT / "deploy/helm/akin"
EXAMPLE = yaml.safe_load((ROOT / "deploy/helm/example.yaml").read_text())
GROUPED = {"indexes": {"customers": EXAMPLE["indexes"]["customers"] | {"entities": True}}}
ONE_SERVER = {"replicas": 1, "persistence": {"enabled": True}}


def helm(values):
    arguments = ["helm", "template", "akin", CHART, "-f", "-"]
    return subprocess.run(
        arguments, input=json.dumps(EXAMPLE | values), capture_output=True, text=True, check=False
    )


def render(**values):
    done = helm(values)
    assert done.returncode == 0, done.stderr
    return {resource["kind"]: resource for resource in yaml.safe_load_all(done.stdout) if resource}


def pod_of(resources):
    return resources["StatefulSet"]["spec"]["template"]


def test_the_parts_fit_together():
    resources = render(
        autoscaling={"enabled": True},
        persistence={"enabled": True},
        http={"enabled": True, "hosts": ["akin.example"]},
        metrics={"podMonitor": True, "podMonitorLabels": {"release": "prometheus"}},
    )
    replicas, pod = resources["StatefulSet"], pod_of(resources)
    selectors = [resources["Service"]["spec"]["selector"]]
    for kind in ("StatefulSet", "PodDisruptionBudget", "PodMonitor"):
        selectors.append(resources[kind]["spec"]["selector"]["matchLabels"])
    assert all(selector.items() <= pod["metadata"]["labels"].items() for selector in selectors)
    assert resources["PodMonitor"]["metadata"]["labels"]["release"] == "prometheus"
    scaled = resources["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]
    assert scaled["name"] == replicas["metadata"]["name"]
    assert "replicas" not in replicas["spec"]

    (container,) = pod["spec"]["containers"]
    claims = [claim["metadata"] for claim in replicas["spec"]["volumeClaimTemplates"]]
    volumes = sorted(volume["name"] for volume in pod["spec"]["volumes"] + claims)
    assert volumes == sorted(mount["name"] for mount in container["volumeMounts"])

    config = yaml.safe_load(resources["ConfigMap"]["data"]["akin.yaml"])
    ports = {port["name"]: f"0.0.0.0:{port['containerPort']}" for port in container["ports"]}
    listens = {"grpc": "listen", "health": "health_listen", "metrics": "metrics_listen"}
    listens["http"] = "http"
    assert ports == {name: config[setting] for name, setting in listens.items()}
    assert {port["targetPort"] for port in resources["Service"]["spec"]["ports"]} == {
        "grpc",
        "http",
    }
    assert {"akin.example", "akin.default.svc"} <= set(config["http_hosts"])
    for probe in ("readinessProbe", "livenessProbe"):
        assert f"0.0.0.0:{container[probe]['grpc']['port']}" == config["health_listen"]


def test_a_new_configuration_replaces_the_pods():
    assert pod_of(render()) != pod_of(render(settings={"log_level": "debug"}))


def test_only_one_pod_with_a_volume_is_no_replica():
    def is_replica(resources: dict[str, Any]) -> object:
        return yaml.safe_load(resources["ConfigMap"]["data"]["akin.yaml"])["replica"]

    assert is_replica(render()) is True
    assert is_replica(render(**GROUPED, **ONE_SERVER)) is False


@pytest.mark.parametrize(
    "values, message",
    [
        ({"tls": {"secret": ""}}, "Set tls.secret"),
        ({"tokens": {"secret": ""}}, "Set tls.secret"),
        ({"tls": {"secret": "", "clientCaKey": "ca.crt"}, "trustNetwork": True}, "Set that too"),
        ({"tls": {"clientCAKey": "ca.crt"}}, "clientCAKey"),
        ({"trustNetwork": "false"}, "trustNetwork"),
        ({"image": {"repository": ""}}, "Set image.repository"),
        ({"image": {"repository": "akin", "tag": 20240131}}, "tag"),
        ({"image": {"repository": "akin", "pullSecrets": ["registry"]}}, "pullSecrets"),
        ({"podLabels": {"tier": 1}}, "tier"),
        ({"metrics": {"podmonitor": True}}, "podmonitor"),
        ({"settings": {"listen": "0.0.0.0:1"}}, "sets listen itself"),
        ({"sourceSecret": ""}, "Set sourceSecret"),
        ({"autoscaling": {"enabled": True, "minReplicas": 10}}, "above maxReplicas"),
        (GROUPED | ONE_SERVER | {"replicas": 2}, "has entities"),
        (GROUPED | ONE_SERVER | {"autoscaling": {"enabled": True}}, "has entities"),
        (GROUPED | {"replicas": 1}, "has entities"),
        ({"settings": {"replica": False}}, "sets replica itself"),
    ],
)
def test_refusals(values, message):
    done = helm(values)
    assert done.returncode != 0
    assert message in done.stderr


def test_two_replicas_build_the_declared_index_and_follow_its_table(tmp_path, certificates, serve):
    def change(statement):
        with closing(sqlite3.connect(tmp_path / "crm.db", timeout=60)) as database:
            database.executescript(statement)

    change("""
        CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, address TEXT);
        INSERT INTO customers VALUES (1, 'Tern Freight', 'Leeds');
    """)
    resources = render(
        sources={"crm": {"table_file": "/etc/akin/secrets/crm"}},
        settings={"max_table_rows": 20_000_000},
        http={"enabled": True},
    )
    (container,) = pod_of(resources)["spec"]["containers"]
    mounts = {m["name"]: tmp_path / m["mountPath"].lstrip("/") for m in container["volumeMounts"]}
    for folder in mounts.values():
        folder.mkdir(parents=True)
    token = secrets.token_hex()
    (mounts["tokens"] / "matching").write_text(token)
    (mounts["secrets"] / "crm").write_text(f"sqlite:{tmp_path}/crm.db#customers")
    shutil.copytree(certificates, mounts["tls"], dirs_exist_ok=True)
    for name, text in resources["ConfigMap"]["data"].items():
        (mounts["config"] / name).write_text(text.replace(" /etc/", f" {tmp_path}/etc/"))
    flags = [re.sub("^/", f"{tmp_path}/", argument) for argument in container["args"][1:]]

    def key_of(client, name):
        return client.lookup([{"name": name, "address": "Leeds"}], index="customers")[0]["ref_id"]

    clients = []
    for _ in range(2):
        # Flags move the ports to loopback, and the data to a folder of the replica's own.
        server = serve(*flags, "--health-listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
        assert server.logged("http").startswith("https://")
        run(AKIN, "health", "--server", server.logged("health"), "--plain")
        security = {"tls_ca": certificates / "tls.crt", "tls_server_name": "localhost"}
        clients.append(akin.Client(server.address, token=token, **security))
        assert key_of(clients[-1], "Tern Frieght") == "1"
    change("INSERT INTO customers VALUES (2, 'Heron Tools', 'Leeds')")
    eventually(lambda: all(key_of(client, "Heron Tools") == "2" for client in clients))
    with pytest.raises(akin.Error, match="admin"):
        clients[0].admin.compact("customers")
