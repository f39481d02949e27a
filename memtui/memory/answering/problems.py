"""What went wrong on the way to an answer."""

from collections.abc import Iterator
from contextlib import contextmanager

from memtui.errors import StoreError
from memtui.models.chat import ModelError


class Problems:
    def __init__(self) -> None:
        self.messages: list[str] = []

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Note a failure within the block as a problem, and do not raise it.

        A missing model or a full disk ends the block, and the question is still answered without it.
        """
        try:
            yield
        except (ModelError, StoreError) as error:
            if str(error) not in self.messages:
                self.messages.append(str(error))
