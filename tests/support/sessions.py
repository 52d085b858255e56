"""A live session whose fits are done at once, so that a script always plays alike."""

from concurrent.futures import Executor, Future

from gazeway_workers.live.session import LiveSession


class _AtOnce(Executor):
    def submit(self, work, *arguments):
        (done := Future()).set_result(work(*arguments))
        return done


def session_of(prior, rules):
    return LiveSession(prior, rules.zones, rules.policy, fitter=_AtOnce())
