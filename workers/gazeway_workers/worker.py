"""The worker loop: take a job, run it, report. It drains before it stops."""

import logging
from contextlib import suppress
from functools import partial
from threading import Event

from gazeway_workers.queue.base import Queue, QueueUnavailableError, Ticket
from gazeway_workers.runner import Runner

log = logging.getLogger(__name__)


def work(queue: Queue, runner: Runner, stop: Event) -> None:
    def waiting(ticket: Ticket) -> None:
        with suppress(QueueUnavailableError):
            queue.announce(runner.estimators)
            queue.keep(ticket)

    try:
        while not stop.is_set():
            try:
                queue.announce(runner.estimators)
                if delivery := queue.take(runner.estimators, timeout=0.5):
                    result = runner.run(delivery.job, partial(waiting, delivery.ticket))
                    queue.finish(delivery.ticket, result)
            except QueueUnavailableError as error:
                log.warning("%s", error)
                stop.wait(2)
    finally:
        runner.stop()
