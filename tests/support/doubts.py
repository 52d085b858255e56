from dataclasses import replace

from gazeway_models.attention.events import FACTOR_OF


def doubting(analyze, doubts):
    """`analyze`, with the accusing events tentative if and only if `doubts(analysis)`."""

    def wrapped(*arguments):
        analysis = analyze(*arguments)
        tentative = doubts(analysis)
        events = [replace(e, tentative=tentative and e.type in FACTOR_OF) for e in analysis.events]
        return replace(analysis, events=events)

    return wrapped
