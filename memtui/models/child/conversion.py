"""Converts a model to 8 bits: `python -m memtui.models.child.conversion SOURCE TARGET`.

It prints the number of each step that is done, and then the cause of a failure.
"""

import os
import sys
import threading
from pathlib import Path
from typing import Any

from memtui.models.child.converted import CONVERSION_STEPS, HEAD, TOKENIZER
from memtui.text import one_line


def _convert(source: str, target: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from safetensors.torch import save_file
    from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, *arguments: Any, **options: Any) -> Any:
            model = super().load_model(*arguments, **options)
            print(2, flush=True)
            return model

    print(1, flush=True)
    config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    Converter(source, trust_remote_code=False).convert(str(target), quantization="int8")
    print(3, flush=True)
    tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    tokenizer.backend_tokenizer.save(str(target / TOKENIZER))
    if config.architectures == ["BertForSequenceClassification"]:
        # The runtime stops at the encoder's output, so the layer that scores it is kept apart.
        model = AutoModelForSequenceClassification.from_pretrained(source, trust_remote_code=False)
        save_file(model.classifier.float().state_dict(), target / HEAD)
    print(CONVERSION_STEPS, flush=True)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        print(one_line(str(error) or repr(error), 200), flush=True)
        sys.exit(1)
