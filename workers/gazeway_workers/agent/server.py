"""An agent's routes on its server."""

from gazeway_workers.agent import batch
from gazeway_workers.agent.messages import AgentReply, AgentReport
from gazeway_workers.client import Api, Json, RefusedError, path_of


class Server:
    def __init__(self, api: Api, vehicle: str) -> None:
        self.api, self.vehicle, self._path = api, vehicle, path_of("vehicle", vehicle)
        self.folder_name = self._path.rpartition("/")[2][:200]

    def setup(self, estimator: str, seat: str | None) -> Json:
        query = {"estimator": estimator} | ({"seat": seat} if seat else {})
        try:
            return self.api.call("GET", f"{self._path}/agent/setup", "tag", params=query)
        except RefusedError as error:
            hint = " Check --server, and that it is a release with agents." * (error.status == 404)
            detail = f"The server refused: {str(error).rstrip('.')}.{hint}"
            raise RefusedError(detail, error.status) from error

    def report(self, report: AgentReport) -> AgentReply:
        body = report.model_dump(mode="json", exclude_none=True)
        reply = self.api.call("PUT", f"{self._path}/agent", "tag", json=body)
        return AgentReply.model_validate(reply)

    def send(self, content: bytes, wait: float) -> str:
        """Returns the recording's id."""
        options = {"headers": {"Content-Type": batch.MEDIA_TYPE}, "params": {"wait": wait}}
        path = f"{self._path}/observations"
        return str(self.api.call("POST", path, "sha256", content=content, **options)["id"])
