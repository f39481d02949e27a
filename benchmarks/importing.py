"""Time and peak memory of importing a generated ChatGPT export, beside json.load on the same file."""

import json
import random
import sys
import tempfile
import uuid
from itertools import accumulate
from pathlib import Path
from statistics import median

from measuring import measured, without_models

MEGABYTES = (20, 200)
ROUNDS = 3
MAX_RATIO = 8
MAX_PEAK_MEGABYTES = 300
# Seconds per megabyte of the large file, over those of the small one.
MAX_GROWTH = 1.25
LOAD = """
import json, sys, time
started = time.perf_counter()
with open(sys.argv[1], encoding="utf-8") as file:
    records = json.load(file)
print(time.perf_counter() - started)
"""


class Export:
    """Chats with custom instructions, reasoning, searches, citations and regenerated replies."""

    def __init__(self):
        self.random = random.Random(1)
        self.visible_messages = self.visible_characters = 0
        # The keyword index costs more with more distinct words, so they follow Zipf's law, as in prose.
        ranks = range(1, 50_001)
        lengths = (min(2 + rank.bit_length() // 2, self.random.randint(5, 12)) for rank in ranks)
        words = ["".join(self.random.choices("eeettaaooiinnsshrdlcumwfgypbvk", k=n)) for n in lengths]
        weights = list(accumulate(1 / rank for rank in ranks))
        self._words = self.random.choices(words, cum_weights=weights, k=1_000_000)
        self._instructions = self.prose(60)

    def write(self, path, size):
        with path.open("w") as file:
            file.write("[" + json.dumps(self.conversation()))
            while file.tell() < size:
                file.write(", " + json.dumps(self.conversation()))
            file.write("]")

    def prose(self, typical_words):
        count = 1 + int(self.random.expovariate(1 / typical_words))
        start = self.random.randrange(len(self._words) - count)
        words = self._words[start : start + count]
        sentences = (" ".join(words[at : at + 14]).capitalize() for at in range(0, count, 14))
        return "".join(s + self.random.choice((". ", ". ", ".\n\n", "’s.\n- ")) for s in sentences)

    def new_id(self):
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def conversation(self):
        started, tip = 1.7e9 + self.random.random() * 5e7, self.new_id()
        mapping = {tip: {"id": tip, "message": None, "parent": None, "children": []}}

        def add(parent, role, content, recipient="all", **metadata):
            node = self.new_id()
            message = {
                "id": node,
                "author": {"role": role, "name": None, "metadata": {}},
                "create_time": started + len(mapping),
                "update_time": None,
                "content": content,
                "status": "finished_successfully",
                "end_turn": role == "assistant",
                "weight": 1.0,
                "metadata": {"request_id": self.new_id(), "timestamp_": "absolute", **metadata},
                "recipient": recipient,
                "channel": None,
            }
            mapping[node] = {"id": node, "message": message, "parent": parent, "children": []}
            mapping[parent]["children"].append(node)
            return node

        tip = add(tip, "system", text(""), is_visually_hidden_from_conversation=True)
        context = {"content_type": "user_editable_context", "user_profile": self._instructions}
        tip = add(tip, "user", context, is_visually_hidden_from_conversation=True)
        for _ in range(1 + int(self.random.expovariate(1 / 5))):
            tip = self.exchange(add, tip)
        identity = self.new_id()
        return {
            "title": self.prose(4),
            "create_time": started,
            "update_time": started + len(mapping),
            "mapping": mapping,
            "moderation_results": [],
            "current_node": tip,
            "conversation_id": identity,
            "is_archived": False,
            "default_model_slug": "auto",
            "id": identity,
        }

    def exchange(self, add, tip):
        prompt, reply, references = self.prose(40), self.prose(250), []
        self.visible_messages += 2
        self.visible_characters += len(prompt) + len(reply)
        model = {"model_slug": "gpt-4o", "finish_details": {"type": "stop", "stop_tokens": [200002]}}
        tip = add(tip, "user", text(prompt))
        if self.random.random() < 0.15:
            add(tip, "assistant", text(self.prose(250)), **model)
        if self.random.random() < 0.02:
            tip = add(tip, "assistant", text(self.prose(10)), recipient="bio", **model)
        if self.random.random() < 0.25:
            thoughts = [{"summary": self.prose(4), "content": self.prose(80)}]
            tip = add(tip, "assistant", {"content_type": "thoughts", "thoughts": thoughts}, **model)
        if self.random.random() < 0.2:
            tip = add(tip, "assistant", {"content_type": "code", "text": self.prose(8)}, "web", **model)
            results = [
                {
                    "url": f"https://example.org/{self.new_id()}",
                    "title": self.prose(8),
                    "snippet": self.prose(30),
                }
                for _ in range(8)
            ]
            tip = add(tip, "tool", text(""), search_result_groups=[{"entries": results}])
            for number, result in enumerate(results[:3]):
                marker = f"\ue200cite\ue202turn0search{number}\ue201"
                reply += marker
                references.append({"matched_text": marker, "type": "grouped_webpages", "items": [result]})
        return add(tip, "assistant", text(reply), citations=[], content_references=references, **model)


def text(words):
    return {"content_type": "text", "parts": [words]}


def one_round(path, messages):
    with tempfile.TemporaryDirectory() as home:
        env = without_models(home)
        loading, _, _ = measured([sys.executable, "-c", LOAD, path], env)
        output, importing, peak = measured([sys.executable, "-m", "memtui", "import", path, "--json"], env)
    counts = json.loads(output)
    assert (counts["messages"], counts["skipped"]) == (messages, 0), counts
    return float(loading), importing, peak / 1e6


def main():
    paces = []
    for megabytes in MEGABYTES:
        with tempfile.TemporaryDirectory() as folder:
            export, path = Export(), Path(folder, "conversations.json")
            export.write(path, megabytes * 1e6)
            loads, imports, peaks = zip(
                *(one_round(path, export.visible_messages) for _ in range(ROUNDS)), strict=True
            )
        ratio = median(imports) / median(loads)
        paces.append(median(imports) / megabytes)
        share = export.visible_characters / megabytes / 1e6
        print(
            f"{megabytes:>3} MB  {export.visible_messages:,} messages, "
            f"{share:.0%} of the file  json.load {median(loads):.2f} s  "
            f"import {median(imports):.2f} s  ratio {ratio:.1f}  peak {max(peaks):.0f} MB"
        )
    growth = paces[-1] / paces[0]
    print(f"Targets for the last: ratio {MAX_RATIO}, peak {MAX_PEAK_MEGABYTES} MB")
    print(f"Time per MB, large over small: {growth:.2f} (target {MAX_GROWTH})")
    return ratio > MAX_RATIO or max(peaks) > MAX_PEAK_MEGABYTES or growth > MAX_GROWTH


if __name__ == "__main__":
    sys.exit(main())
