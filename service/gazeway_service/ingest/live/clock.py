"""Gives each frame of a stream its time: by the sender's clock, for as long as that is sane."""

CLOCK_RATE = 90_000  # of all RTP video (RFC 3551)
MAX_SKEW = 5.0  # seconds between a sender's clock and ours, beyond which ours is believed
MAX_REORDERING = 1.0  # seconds by which a frame may come before the one that was sent before it


class StreamClock:
    def __init__(self) -> None:
        self._began: float | None = None
        self._stamp, self._t, self._arrived = 0, 0.0, 0.0
        self._behind_since: float | None = None

    def time_of(self, stamp: int, now: float) -> float:
        """Seconds from the first frame. It never steps back by more than a reordering."""
        if self._began is None:
            self._began, self._stamp = now, stamp
        arrived = now - self._began
        # Modulo, as aiortc takes each B-frame for a wrap of the 32-bit clock.
        step = ((stamp - self._stamp + 2**31) % 2**32 - 2**31) / CLOCK_RATE
        if step < -MAX_REORDERING or self._t + step > arrived + MAX_SKEW:  # its clock jumped
            step = arrived - self._arrived
        t = self._t + step
        # Frames that a network held back catch up at once. A clock that stood still never does.
        if t > arrived - MAX_SKEW:
            self._behind_since = None
        elif self._behind_since is None:
            self._behind_since = arrived
        elif arrived - self._behind_since > MAX_SKEW:
            t, self._behind_since = arrived, None
        self._stamp, self._t, self._arrived = stamp, t, arrived
        return t
