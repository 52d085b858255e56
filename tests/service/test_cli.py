import json
import sys
from datetime import datetime

import av
import pytest

from gazeway_service.cli.main import main
from gazeway_workers.cards.folder import Folder
from gazeway_workers.cards.plan import CardOptions
from tests.support import clips
from tests.support.dashcams import closure_clip
from tests.support.timelines import as_csv, ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
TOUR = [(3, zone) for zone in ("road", "center_stack", "left_mirror", "rear_mirror")]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder with a few inputs. Returns its output, or its sentence."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "drive.csv").write_text(as_csv(GLANCE))
    (tmp_path / "tour.csv").write_text(as_csv(TOUR, camera=(-35, 10), noise=1))
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("hello")

    def run(command, fails=False):
        monkeypatch.setattr(sys, "argv", ["gazeway", *command.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        assert bool(stopped.value.code) == fails, stopped.value.code
        return stopped.value.code or capsys.readouterr().out

    return run


def test_analyze_prints_a_summary_or_one_object(cli):
    summary, report = cli("analyze drive.csv"), json.loads(cli("analyze drive.csv --json"))
    assert f"Distraction score: {report['score']} of 100" in summary
    assert "Provisional" in summary
    assert (len(report["frames"]), len(report["glances"]), len(report["events"])) == (200, 3, 1)
    assert report["frames"][100]["gaze"] == {"yaw": 13, "pitch": -50}


def test_the_licences_name_the_gpl_encoders(cli):
    assert "x264 and x265 under the GPL" in cli("models")


def test_analyze_takes_a_policy_zones_and_speed(cli, tmp_path):
    (tmp_path / "policy.yaml").write_text("long_glance_seconds: 5")
    (tmp_path / "zones.json").write_text('{\n\t"zones": ["road", "center_stack"]\n}')
    for options in ("--policy policy.yaml", "--speed 0", "--policy eu_addw --speed 30"):
        assert "No events" in cli(f"analyze drive.csv {options}")
    report = json.loads(cli("analyze drive.csv --json --zones zones.json"))
    assert set(report["zone_seconds"]) == {"road", "center_stack"}


def test_a_profile_from_calibrate_is_used_by_analyze(cli, cabin_clip):
    assert "is good" in cli("calibrate tour.csv --out me.json --zones six")
    for options, method in (("", "default"), ("--classifier knn", "knn")):
        report = json.loads(cli(f"analyze tour.csv --json --profile me.json {options}"))
        assert (report["calibration"], report["classifier"]) == ("guided", method)
        assert [glance["zone"] for glance in report["glances"]] == [zone for _, zone in TOUR]
    assert "estimator `table`" in cli(f"analyze {cabin_clip} --profile me.json", fails=True)
    assert "on the left" in cli("analyze tour.csv --profile me.json --seat right", fails=True)


def test_the_overlay_has_every_frame_and_shows_the_zone(cli, cabin_clip, tmp_path):
    cli(f"analyze {cabin_clip} --overlay out.mp4 --fps 2")
    with av.open(tmp_path / "out.mp4") as container:
        swatches = [frame.to_ndarray(format="rgb24")[22, 22] for frame in container.decode(video=0)]
    assert len(swatches) == 200
    assert swatches[30].tolist() == pytest.approx([0, 158, 115], abs=15)  # road
    assert swatches[100].tolist() == pytest.approx([128, 128, 128], abs=15)  # unknown


def test_evaluate_compares_the_methods_and_keeps_names_as_text(cli, tmp_path):
    (tmp_path / "<i>.csv").write_text(as_csv(ordinary(25), gain=0.6, noise=1))
    (tmp_path / "tour.csv").write_text(as_csv(TOUR, gain=0.6, noise=1))
    (tmp_path / "all.csv").write_text("Input;Calibration;Group\n<i>.csv;tour.csv;<b>")
    methods = json.loads(cli("evaluate all.csv --json --zones six --html report.html"))["methods"]
    assert list(methods) == ["default", "guided", "knn", "centroid", "tree"]
    assert methods["guided"]["balanced_accuracy"] > 0.95 > methods["default"]["balanced_accuracy"]
    page = (tmp_path / "report.html").read_text()
    assert ("<svg" in page, "&lt;i&gt;.csv" in page, "<i>" in page, "<b>" in page) == (
        True,
        True,
        False,
        False,
    )


def test_keys_are_made_listed_and_revoked(cli):
    cli("migrate")
    secret = cli("keys create dispatcher --scope read").strip()
    listing = cli("keys list")
    assert secret.startswith("gw_")
    assert secret not in listing
    cli(f"keys revoke {listing.split()[0]}")
    assert "dispatcher" in listing
    assert "dispatcher" not in cli("keys list")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("analyze missing.mp4", "No such file"),
        ("analyze empty.mp4", "empty"),
        ("analyze text.mp4", "not a video"),
        ("analyze .", "directory"),
        ("analyze drive.csv --fps fast", "--fps"),
        ("analyze drive.csv --zones eight", "--zones must be"),
        ("analyze drive.csv --profile tour.csv", "not a profile"),
        ("analyze drive.csv --overlay drive.csv", "overwrite"),
        ("calibrate text.mp4 --out me.json", "needs --labels"),
        ("calibrate tour.csv --out tour.csv", "overwrite"),
        ("models --from .", "holds neither"),
        ("worker", "GAZEWAY_REDIS_URL"),
    ],
)
def test_bad_input_gets_one_sentence(cli, command, cause):
    message = cli(command, fails=True)
    assert cause in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("20260504_083000_NR", "2026-05-04T08:30:00+02:00"),
        ("2026-05-04 08.30.00", "2026-05-04T08:30:00+02:00"),
        ("CAB7_260504-083000", "2026-05-04T08:30:00+02:00"),
        ("20260504T083000Z", "2026-05-04T08:30:00+00:00"),
        ("20000101_000003", None),
        ("20261399_083000", None),
        ("MOV0042", None),
    ],
)
def test_start_times_in_file_names(tmp_path, name, expected):
    clip = clips.write(tmp_path / f"{name}.mp4", [(0.2, clips.cabin())])
    (folder := Folder(clip)).scan()
    [entry] = folder.plan(CardOptions(stated_zone="Europe/Berlin"))
    assert entry.clip.started_at == (expected and datetime.fromisoformat(expected).timestamp())


def test_bench_counts_the_second_look_and_the_evidence(cli, data, tmp_path):
    closure_clip(data, tmp_path / "closure.mp4")
    stages = json.loads(cli("bench closure.mp4 --json"))["stages"]
    assert min(stages["second_look"], stages["evidence"]) > 0


def test_bench_reports_stages_that_add_up(cli, tmp_path):
    clips.write(tmp_path / "a.mp4", [(2, clips.cabin(0.7))])
    report = json.loads(cli("bench a.mp4 a.mp4 --json"))
    cost, stages = report["core_seconds_per_second"], report["stages"]
    assert (report["video_seconds"], sum(stages.values())) == (4, pytest.approx(cost, abs=1e-4))
    assert (
        min(stages[name] for name in ("survey", "decode", "mesh", "measure", "score", "gateway"))
        > 0
    )
    assert report["vehicles_per_core"] == pytest.approx(1 / cost, abs=0.1)
    assert "not a video" in cli("bench a.mp4 text.mp4", fails=True)
