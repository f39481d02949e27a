"""The model process: `python -m memtui.models.child ROLE MODEL`. See memtui.models.process."""

import json
import os
import queue
import signal
import sys
import threading
from pathlib import Path
from typing import Any, TextIO

from huggingface_hub.constants import HF_HUB_CACHE

from memtui.models.chat import ModelError
from memtui.models.child.loading import load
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


def _explained(error: Exception, name: str, *, is_loaded: bool) -> str:
    cause = one_line(str(error) or repr(error), 200).rstrip(".")
    if is_loaded:
        return f"Cannot run the model {name}: {cause}."
    if Path(name).expanduser().is_dir():
        return (
            f"Cannot load the model {name}: {cause}. Check the files in that folder, or name another model."
        )
    files = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    return f"Cannot load the model {name}: {cause}. If it is damaged, delete {files}, and it downloads again."


def main(role: str, name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if role == "indexer":
        os.nice(10)
    pipes = _Pipes()
    model = None
    while True:
        if not (request := pipes.requests.get()):
            continue
        pipes.request_id = request["id"]
        try:
            if model is None:
                model = load(role, name, lambda status: pipes.send(status=status))
                pipes.send(status="")
            if request["method"] != "load":
                getattr(model, request["method"])(
                    lambda value: pipes.send(value=value),
                    lambda: not pipes.requests.empty(),
                    **request["arguments"],
                )
            pipes.send(done=True)
        except ModelError as error:
            pipes.send(error=str(error))
        except Exception as error:
            pipes.send(error=_explained(error, name, is_loaded=model is not None))


if __name__ == "__main__":
    main(*sys.argv[1:])
