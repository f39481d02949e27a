"""What is running, and what is missing, for the status bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Activity:
    """The jobs that are running.

    The status bar reads this a few times a second, so a busy job never floods the screen.
    """

    def __init__(self) -> None:
        self._jobs: dict[object, str] = {}
        self._models: dict[str, str] = {}
        self.lacks_embedder = False
        self.uses_chat_model = 0

    @contextmanager
    def job(self, label: str, *, uses_chat_model: bool = False) -> Iterator[Callable[[str], None]]:
        """List a job for the length of the block. Yields a function that relabels it."""
        key = object()
        self._jobs[key] = label
        self.uses_chat_model += uses_chat_model
        try:
            yield lambda new_label: self._jobs.update({key: new_label})
        finally:
            del self._jobs[key]
            self.uses_chat_model -= uses_chat_model

    def note_model(self, role: str, status: str) -> None:
        self._models[role] = status

    @property
    def labels(self) -> list[str]:
        """What to show in the status bar.

        A model's download or loading comes first, because the jobs are waiting for it.
        """
        return list(dict.fromkeys([*filter(None, self._models.values()), *self._jobs.values()]))
