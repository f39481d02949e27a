"""A model that answers a question from a passage: one that writes the answer, or one that points at it."""

from collections.abc import Callable

import torch
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer

_MAX_TOKENS = 512
_MAX_ANSWER_TOKENS = 40
# These follow the instructions that FLAN models were trained on.
_OPEN = '{passage}\n\nAnswer from the text. If the question is unanswerable, say "unanswerable". {question}'
_CLOSED = (
    "{passage}\n\nBased on the text above: {question}\n\nOPTIONS:\n- yes\n- it is not possible to tell\n- no"
)


def load_reader(folder: str) -> "_Writing | _Pointing":
    return _Writing(folder) if AutoConfig.from_pretrained(folder).is_encoder_decoder else _Pointing(folder)


class _Writing:
    def __init__(self, folder: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder, truncation_side="left")
        self._model = AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)

    def answer(
        self,
        emit: Callable[[str], None],
        is_abandoned: Callable[[], bool],
        passage: str,
        question: str,
        is_closed: bool,
    ) -> None:
        prompt = (_CLOSED if is_closed else _OPEN).format(passage=passage, question=question)
        inputs = self._tokenizer(prompt, return_tensors="pt", truncation=True, max_length=_MAX_TOKENS)
        (written,) = self._model.generate(
            **inputs, max_new_tokens=1 if is_closed else _MAX_ANSWER_TOKENS, do_sample=False
        )
        reply = self._tokenizer.decode(written, skip_special_tokens=True).strip()
        if is_closed:
            emit(reply.lower() if reply.lower() in ("yes", "no") else "")
        else:
            emit("" if reply.lower() == "unanswerable" else reply)


class _Pointing:
    """It cannot say yes or no."""

    def __init__(self, folder: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForQuestionAnswering.from_pretrained(folder, dtype=torch.float32)

    def answer(
        self,
        emit: Callable[[str], None],
        is_abandoned: Callable[[], bool],
        passage: str,
        question: str,
        is_closed: bool,
    ) -> None:
        emit("" if is_closed else self._span(passage, question))

    def _span(self, passage: str, question: str) -> str:
        inputs = self._tokenizer(
            question, passage, return_tensors="pt", truncation=True, max_length=_MAX_TOKENS
        )
        with torch.inference_mode():
            output = self._model(**inputs)
        scores = output.start_logits[0, :, None] + output.end_logits[0, None, :]
        in_passage = torch.tensor([part == 1 for part in inputs.sequence_ids()])
        allowed = (in_passage[:, None] & in_passage[None, :]).triu().tril(_MAX_ANSWER_TOKENS)
        # Pointing at the first token means that the passage does not say.
        allowed[0, 0] = True
        first, last = divmod(int(scores.masked_fill(~allowed, -torch.inf).argmax()), len(scores))
        return passage[inputs.token_to_chars(first).start : inputs.token_to_chars(last).end] if first else ""
