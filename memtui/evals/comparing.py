"""Two runs side by side, on the questions that both have answered."""

from typing import Any

from memtui.errors import MemtuiError
from memtui.evals.results import RunFolder, scores


def compare(first: RunFolder, second: RunFolder) -> dict[str, Any]:
    before, after = ({(one.id, one.input): one for one in folder.verdicts()} for folder in (first, second))
    pairs = [(before[question], after[question]) for question in before if question in after]
    if not pairs:
        raise MemtuiError(f"{first.path} and {second.path} have no judged question in common.")
    olds, news = zip(*pairs, strict=True)
    changes = [
        (
            new.score > old.score,
            {"id": old.id, "input": old.input, "expectedOutput": old.expected_output}
            | {"first": old.actual_output, "second": new.actual_output},
        )
        for old, new in pairs
        if new.score != old.score
    ]
    return {
        "First": scores(first.run(), olds[0].judge, olds),
        "Second": scores(second.run(), news[0].judge, news),
        "Better": [change for is_better, change in changes if is_better],
        "Worse": [change for is_better, change in changes if not is_better],
    }
