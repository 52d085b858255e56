"""What `gazeway upload` prints: a line for each file as it comes, or one JSON object."""

import json
from collections import Counter
from typing import get_args

from gazeway_models.alarms import AlarmVerdict
from gazeway_service.cli.terminal import out
from gazeway_service.schemas import wall_time
from gazeway_workers.cards.sender import FAILED, Handled
from gazeway_workers.client import Json


class Report:
    def __init__(self, as_json: bool) -> None:
        self.files = self.tried = self.failed = 0
        self.other_cameras = False
        self._as_json = as_json
        self._texts: list[tuple[str, str]] = []  # each file's path and JSON
        self._counts, self._warnings = Counter[str](), set[str]()  # since the last `end`

    def add(self, outcome: Handled) -> None:
        recording = outcome.recording
        self.files += 1
        self.tried += outcome.tried
        self.failed += outcome.action == FAILED or bool(recording.get("error"))
        self.other_cameras |= outcome.reason.endswith(" camera")
        self._counts.update([outcome.action, (recording.get("alarm") or {}).get("verdict") or ""])
        self._counts["files"] += outcome.action != "judged"
        self._warnings.update(outcome.warnings)
        start = f"{wall_time(outcome.started_at):%FT%TZ}" if outcome.started_at else None
        start = recording["started_at"] if recording.get("dated") else start
        if self._as_json:
            file = {name: getattr(outcome, name) for name in ("path", "action", "reason")}
            file |= {"started_at": start, "triggered": outcome.triggered}
            self._texts.append((outcome.path, json.dumps(file | {"recording": recording or None})))
        else:  # not as a table, since a card's paths leave no room for one
            about = "; ".join(filter(None, (start, outcome.reason, _result(recording))))
            out.print(f"{outcome.path}: {outcome.action} ({about}){_verdict(recording)}")

    def end(self) -> None:
        """Sums up what has come since the last time, if anything has."""
        counts = self._counts
        if self._texts:
            print('{"files": [', end="")
            print(*(text for _, text in sorted(self._texts)), sep=", ", end="]}\n", flush=True)
        elif not self._as_json:
            if files := counts["files"]:
                sent = counts["sent"] + counts["corrected"]
                out.print(f"\nNew or changed on the gateway: {sent} of {files} files.")
            verdicts = get_args(AlarmVerdict)
            if any(counts[verdict] for verdict in verdicts):
                out.print(f"Alarms: {', '.join(f'{counts[v]} {v}' for v in verdicts)}.")
            for warning in self._warnings:
                out.print(f"\n{warning}")
        self._texts, self._counts, self._warnings = [], Counter(), set()


def _result(recording: Json) -> str:
    if recording.get("status") != "done":
        return recording.get("error") or recording.get("status") or ""
    score, interval = recording["score"], recording["score_interval"]
    unknown = ", motion unknown" * recording["unknown_motion"]
    return "score {} ({} to {})".format(score, *interval) + unknown if interval else "no score"


def _verdict(recording: Json) -> str:
    alarm = recording.get("alarm")
    return "\n  {type} {verdict}: {reason}".format(**alarm) if alarm and alarm["verdict"] else ""
