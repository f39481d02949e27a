"""The model process: `python -m memtui.models.child ROLE MODEL`. See memtui.models.process."""

import json
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import PurePath
from typing import Any, TextIO

from memtui.models.chat import ModelError
from memtui.text import one_line


class _Pipes:
    def __init__(self) -> None:
        # Libraries print, so the replies move to a descriptor that only this class knows.
        self._replies: TextIO = os.fdopen(os.dup(1), "w", encoding="ascii")
        os.dup2(2, 1)
        self._sending = threading.Lock()
        self.requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self.request_id = 0
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, **reply: object) -> None:
        with self._sending:
            print(json.dumps({"id": self.request_id, **reply}), file=self._replies, flush=True)

    def _listen(self) -> None:
        try:
            for line in sys.stdin:
                self.requests.put(json.loads(line))
        finally:
            # The pipe closes when the parent ends, even by a kill. A model must not outlive it.
            os._exit(0)


def _load(role: str, name: str, report: Callable[[str], None]) -> object:
    short_name = PurePath(name).name
    from memtui.models.child.download import local_folder

    folder = local_folder(name, report)
    report(f"Loading {short_name}")
    import torch

    # Torch's threads wait for each other by spinning, so one that must share a core slows all of them badly.
    torch.set_num_threads(max(1, min(torch.get_num_threads(), (os.cpu_count() or 1) - 1)))
    if role == "chat":
        from memtui.models.child.generation import Generator

        return Generator(folder)
    if role == "reader":
        from memtui.models.child.reading import load_reader

        return load_reader(folder)
    from memtui.models.child.embedding import Encoder

    return Encoder(folder)


def main(role: str, name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    pipes = _Pipes()
    model = None
    while True:
        if not (request := pipes.requests.get()):
            continue
        pipes.request_id = request["id"]
        try:
            if model is None:
                model = _load(role, name, lambda status: pipes.send(status=status))
                pipes.send(status="")
            getattr(model, request["method"])(
                lambda value: pipes.send(value=value),
                lambda: not pipes.requests.empty(),
                **request["arguments"],
            )
            pipes.send(done=True)
        except ModelError as error:
            pipes.send(error=str(error))
        except Exception as error:
            doing = "load" if model is None else "run"
            pipes.send(error=f"Cannot {doing} the model {name}: {one_line(str(error) or repr(error), 300)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
