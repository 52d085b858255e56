"""Errors whose message is written for the user."""


class GazewayError(Exception):
    """A failure that one sentence explains. It is shown as it is, with no traceback."""


class InputError(GazewayError):
    """The user's file or value cannot be used, and trying again will not help."""


class ModelError(GazewayError):
    """A model cannot be fetched, verified or loaded."""
