"""Replies as JSON and as lines. The JSON fields are public: they may be added to, and never changed."""

from collections.abc import Iterator, Mapping

from memtui.memory import describe
from memtui.memory.answers import Answer
from memtui.memory.chat import Kept, Reply
from memtui.store.beliefs import Derivation
from memtui.store.memories import Memory

Json = dict[str, object]


def as_json(reply: Reply) -> Json:
    if isinstance(reply, Kept):
        claims = [
            {"narsese": claim.statement.text} | truth_json(claim.truth.frequency, claim.truth.confidence)
            for memory in reply.memories
            for claim in memory.reading.claims
        ]
        ids = [memory.id for memory in reply.memories]
        return {"id": ids[-1], "claims": claims} | ({"ids": ids} if len(ids) > 1 else {})
    if isinstance(reply, Answer):
        return {
            "answer": reply.short,
            "text": reply.text,
            "basis": reply.basis,
            "guess": reply.is_guess,
            **truth_json(reply.frequency, reply.confidence),
            "support": [_support_json(memory) for memory in reply.support],
        }
    return {"output": reply.text}


def as_lines(reply: Reply) -> Iterator[str]:
    if isinstance(reply, Kept):
        for memory in reply.memories:
            yield describe.keeping(memory)
            yield from (f"  {line}" for line in describe.understanding(memory.reading))
    elif isinstance(reply, Answer):
        yield f"{reply.text} {describe.certainty(reply)}".strip()
        yield from ("  " + "".join(citation) for citation in describe.citations(reply))
    elif reply.text:
        yield reply.text


def truth_json(frequency: float | None, confidence: float | None) -> Json:
    values = {"frequency": frequency, "confidence": confidence}
    return {name: None if value is None else round(value, 6) for name, value in values.items()}


def tree_json(step: Derivation, memories: Mapping[int, Memory]) -> Json:
    return {
        "narsese": step.narsese,
        "text": step.text,
        **truth_json(step.frequency, step.confidence),
        "rule": step.rule,
        "premises": [tree_json(premise, memories) for premise in step.premises],
        "support": [_support_json(memories[memory_id]) for memory_id in sorted(step.memory_ids())],
    }


def _support_json(memory: Memory) -> Json:
    return {"memory": memory.id, "text": memory.text}
