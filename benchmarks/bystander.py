"""Another fleet, which writes and polls while an import goes on."""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import numpy as np
import psutil

from gazeway_service.store import keys
from gazeway_service.store.database import Database
from tests.support import servers

AFTERWARDS = 15  # seconds: the scorer and the rentals' webhooks follow an import


def on_each_database():
    """Yields a client of a new server on SQLite, and then on PostgreSQL."""
    os.environ["GAZEWAY_LOG_LEVEL"] = "warning"
    with tempfile.TemporaryDirectory() as folder, servers.postgres_server() as postgres:
        addresses = {
            "SQLite": f"sqlite:///{folder}/gazeway.db",
            "PostgreSQL": f"{postgres}/postgres",
        }
        for name, address in addresses.items():
            print(name, flush=True)
            with servers.serving(
                0, GAZEWAY_DATA_DIR=folder, GAZEWAY_DATABASE_URL=address
            ) as client:
                client.timeout, client.database = 900, Database(address)
                client.bystander = another_fleet(client, "bystander")
                client.bystander.put("/drivers/d1", json={}).raise_for_status()
                yield client


def another_fleet(client, name):
    fleet_id = keys.fleet_named(client.database, name).id
    with client.database.write(fleet_id) as session:
        _, secret = keys.create(session, fleet_id, name, ["admin"])
    headers = {"Authorization": f"Bearer {secret}"}
    return httpx.Client(base_url=client.base_url, headers=headers, timeout=900, trust_env=False)


def commas(header):
    """The largest body, with one row of empty cells."""
    return f"{header}\n".ljust(32 * 2**20, ",")


def measure(client, name, path, content, senders=(), afterwards=0):
    """`senders` post the file at the same time. By default the client does."""
    other, gateway, names = client.bystander, psutil.Process(client.process.pid), count()
    memory, ends = [gateway.memory_info().rss], []

    def repeat(call):
        waits, failed = [], 0
        while not ends or time.perf_counter() < ends[0] + afterwards:
            asked = time.perf_counter()
            failed += call().is_error
            waits.append(time.perf_counter() - asked)
            memory.append(gateway.memory_info().rss)
            time.sleep(0.05)
        p95, most = 1000 * np.percentile(waits, (95, 100))
        return f"p95 {p95:.0f} ms, at most {most:.0f} ms" + f", {failed} failed" * bool(failed)

    with ThreadPoolExecutor(4) as pool:
        writes = pool.submit(repeat, lambda: other.put(f"/groups/{next(names) % 9}", json={}))
        polls = pool.submit(repeat, lambda: other.get("/drivers/d1/distraction"))
        began = time.perf_counter()
        try:
            answers = list(pool.map(lambda s: s.post(path, content=content), senders or [client]))
        finally:
            ends.append(time.perf_counter())
    print(
        f"  {name}, {len(content) / 1e6:.1f} MB: {answers[-1].status_code} in "
        f"{ends[0] - began:.1f} s. Writes: {writes.result()}. Polls: {polls.result()}. "
        f"The gateway grew by {max(memory) - memory[0] >> 20} MB. Load {os.getloadavg()[0]:.0f}",
        flush=True,
    )
    return answers[-1]
