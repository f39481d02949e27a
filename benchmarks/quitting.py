"""Time from ctrl+q to the end of the process in the middle of each kind of job, beside an idle app."""

import socket
import sys
import tempfile
from pathlib import Path

import psutil
from chats import write_export
from measuring import MEMTUI, environment
from terminal import ENTER, F4, Terminal

ROUNDS = 3
TARGET_SECONDS = 1
WRITE = (F4 + "A story about a ferry" + ENTER, "Writing")


def time_quit(steps, settings):
    with tempfile.TemporaryDirectory() as home:
        terminal = Terminal(
            [MEMTUI], environment(home, **{k: v.format(home=home) for k, v in settings.items()})
        )
        terminal.wait_for("Explore a sample")
        for keys, awaited in steps:
            terminal.send(keys)
            terminal.wait_for(awaited)
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        seconds = terminal.quit()
        return seconds, sum(child.is_running() for child in children)


def main():
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as mute_server:
        large, small = Path(folder, "large.json"), Path(folder, "small.json")
        write_export(large, 10_000)
        write_export(small, 300)
        jobs = {
            "idle": ([], {}),
            "importing": ([("i", "Or paste"), (f"{large}{ENTER}", "0 messages")], {}),
            "indexing": ([("i", "Or paste"), (f"{small}{ENTER}", "/3,000")], {}),
            "downloading": ([WRITE, ("", " MB")], {"HF_HOME": "{home}/models"}),
            "loading a model": ([WRITE, ("", "Loading")], {}),
            "writing, embedded": ([WRITE, ("", "5 of 600")], {}),
            "waiting for a server": (
                [WRITE],
                {"OPENAI_BASE_URL": f"http://127.0.0.1:{mute_server.getsockname()[1]}"},
            ),
        }
        results = {name: [time_quit(*job) for _ in range(ROUNDS)] for name, job in jobs.items()}
    slowest = {name: max(seconds for seconds, _ in rounds) for name, rounds in results.items()}
    left = {name: sum(count for _, count in rounds) for name, rounds in results.items()}
    for name, seconds in slowest.items():
        print(
            f"{name:<21} {seconds:.2f} s  {seconds / slowest['idle']:.1f}× idle  {left[name]} processes left"
        )
    return max(slowest.values()) >= TARGET_SECONDS or any(left.values())


if __name__ == "__main__":
    sys.exit(main())
