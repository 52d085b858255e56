"""The one clip runner: survey, watch, look again, evidence.

`tasks` says what can be asked, `perform` does it, and `steps` and `moments` say what follows from
each answer. None of them knows where it runs. The service takes a clip through them by its ledger,
and everything else by `runner`.
"""
