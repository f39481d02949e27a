"""spaCy's dependency parser, in a process of its own."""

from collections.abc import Sequence

from memtui.models.embedded import OptionalModel
from memtui.models.process import Progress
from memtui.parses import Token


class SpacyParser(OptionalModel):
    """Parses sentences in a child process. `name` is an installed package or a folder."""

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__("parser", name, progress)

    async def parse(self, sentences: Sequence[Sequence[str]]) -> list[list[Token]]:
        """A token for each word of each sentence."""
        parses = await self._values("parse", sentences=sentences) if sentences else []
        return [[Token(*fields) for fields in parse] for parse in parses]
