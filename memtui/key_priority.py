"""Threads that compute share the interpreter with the interface, so they stand back just after a key."""

import threading
import time

_KEY_SECONDS = 0.15
# Between two pauses, so that a held key slows a job and does not stop it.
_WORK_SECONDS = 0.03

_quiet_until = 0.0
_thread = threading.local()


def note_key() -> None:
    global _quiet_until
    _quiet_until = time.monotonic() + _KEY_SECONDS


def give_way() -> None:
    """Pause briefly if a key has just been pressed.

    Call it often from a thread that computes, and never from the event loop.
    """
    now = time.monotonic()
    if getattr(_thread, "works_until", 0) < now < _quiet_until:
        time.sleep(_quiet_until - now)
        _thread.works_until = time.monotonic() + _WORK_SECONDS
