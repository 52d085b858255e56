"""The alerts and the dashboard, against promtool and the metrics that are really served."""

import json
import re
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.support.servers import free_port, passes, serving

MONITORING = Path(__file__).parents[2] / "deploy/monitoring"
ALERTS = yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
QUERIES = [t["expr"].replace("$__rate_interval", "5m") for p in PANELS for t in p["targets"]]
SUFFIXES = {"counter": ["_total"], "histogram": ["_bucket", "_sum", "_count"], "gauge": [""]}


def metrics_in(query):
    """The words that are left without labels, ranges, functions and numbers."""
    bare = re.sub(r"\{.*?\}|\[.*?\]|\w+ by \(.*?\)|\w+\(", " ", query)
    return set(re.findall(r"\b[a-zA-Z_]\w*", bare))


@pytest.fixture(scope="module")
def scraped(tmp_path_factory):
    """From a gateway that has taken one clip, and has no Redis."""
    variables = {
        "GAZEWAY_DATA_DIR": str(tmp_path_factory.mktemp("data")),
        "GAZEWAY_GAZE_MODEL": "geometry",
        "GAZEWAY_REDIS_URL": f"redis://127.0.0.1:{free_port()}",
    }
    with serving(0, **variables) as client:
        client.post("/drivers/private-name/recordings", files={"video": b"x"})
        client.request("MADEUP", "/drivers/private-name/recordings")
        del client.headers["Authorization"]
        assert client.get("/healthz").status_code == 200
        assert client.get("/readyz").json()["unavailable"] == ["queue"]
        return list(text_string_to_metric_families(client.get("/metrics").text))


def test_every_metric_that_they_name_is_served(scraped):
    served = {family.name + suffix for family in scraped for suffix in SUFFIXES[family.type]}
    for query in [*QUERIES, *(alert["expr"] for alert in ALERTS)]:
        assert set() < metrics_in(query) <= served | {"up"}, query


def test_metrics_tell_of_a_missing_part_and_of_work_that_waits(scraped):
    found = {(s.name, *s.labels.values()): s.value for family in scraped for s in family.samples}
    assert [found["gazeway_part_up", part] for part in ("queue", "database", "blobs")] == [0, 1, 1]
    assert found["gazeway_jobs", "geometry"] == 1
    assert found["gazeway_estimator_served", "geometry"] == 0
    assert 0 < found["gazeway_oldest_job_seconds", "geometry"] < 60
    assert found["gazeway_http_answers_total", "202"] == 1
    assert ("gazeway_http_answers_total", "503") not in found  # a probe is not traffic
    timed = [key[1:] for key in found if key[0] == "gazeway_http_seconds_count"]
    assert timed == [("POST", "/drivers/{driver_id}/recordings")]


def test_promtool_accepts_them(tmp_path):
    passes("promtool", "check", "config", MONITORING / "prometheus.yml")
    rules = [{"record": f"query{number}", "expr": query} for number, query in enumerate(QUERIES)]
    (tmp_path / "rules.yml").write_text(json.dumps({"groups": [{"name": "g", "rules": rules}]}))
    passes("promtool", "check", "rules", tmp_path / "rules.yml")


def test_each_alert_fires_in_its_trouble_and_none_in_calm(tmp_path):
    calm = {
        'up{job="gazeway",instance="a"}': "1x60",
        'up{job="gazeway",instance="b"}': "1x60",
        'gazeway_part_up{part="queue"}': "1x60",
        'gazeway_estimator_served{estimator="e"}': "1x60",
        'gazeway_oldest_job_seconds{estimator="e"}': "30x60",
        "gazeway_recordings_to_score": "5x60",
        "gazeway_workers_refusing": "0x60",
        'gazeway_live_frames_total{outcome="failed"}': "3x60",
        "gazeway_recordings_failed_last_hour": "1x60",
        "gazeway_webhooks_pending": "10x60",
        'gazeway_http_answers_total{status="200"}': "0+1000x60",
        'gazeway_http_answers_total{status="503"}': "0+1x60",
        'gazeway_live_frames_total{outcome="analysed"}': "0+600x60",
        'gazeway_live_frames_total{outcome="dropped"}': "0+6x60",
        'gazeway_live_seconds_bucket{le="0.1"}': "0+600x60",
        'gazeway_live_seconds_bucket{le="0.5"}': "0+600x60",
        'gazeway_live_seconds_bucket{le="+Inf"}': "0+600x60",
    }
    troubles = {
        "Down GatewayDown": ('job="gazeway"', "0x60"),
        "GatewayDown": ('instance="b"', "0x60"),
        "PartDown": ("part_up", "0x60"),
        "NoWorker": ("served", "0x60"),
        "WorkerUnfit": ("refusing", "1x60"),
        "LiveFramesFailing": ('outcome="failed"', "0+5x60"),
        "BacklogOld": ("oldest", "4000x60"),
        "ScoringBehind": ("to_score", "500x60"),
        "RecordingsFailing": ("failed", "50x60"),
        "WebhooksBehind": ("webhooks", "5000x60"),
        "Errors": ("503", "0+200x60"),
        "LiveFramesDropped": ("dropped", "0+200x60"),
        "LiveSlow": ('le="0.1"', "0+60x60"),
        "": ("nothing", ""),
    }

    def case(names, where, values):
        series = [{"series": s, "values": values if where in s else v} for s, v in calm.items()]
        firing = [{"labels": f'{{alertname="Gazeway{n}"}}', "value": 1} for n in names.split()]
        query = 'group by (alertname) (ALERTS{alertstate="firing"})'
        check = {"expr": query, "eval_time": "45m", "exp_samples": firing}
        return {"interval": "1m", "input_series": series, "promql_expr_test": [check]}

    assert {f"Gazeway{n}" for n in " ".join(troubles).split()} == {a["alert"] for a in ALERTS}
    cases = [case(names, *change) for names, change in troubles.items()]
    suite = {"rule_files": [str(MONITORING / "alerts.yml")], "tests": cases}
    (tmp_path / "suite.yml").write_text(json.dumps(suite))
    passes("promtool", "test", "rules", tmp_path / "suite.yml")
