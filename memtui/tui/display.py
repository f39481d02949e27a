"""The one way in which outside text reaches the screen: never as markup, never with control codes."""

from textual.content import Content
from textual.dom import DOMNode
from textual.notifications import SeverityLevel
from textual.style import Style

from memtui.clipboard import write_clipboard
from memtui.datatypes.turns import Line
from memtui.errors import MemtuiError
from memtui.text import clean
from memtui.tui.activity import Activity
from memtui.tui.messages import News

MUTED = "dim"
_STYLES = {
    "plain": "",
    "good": "$text-success",
    "warning": "$text-warning",
    "muted": MUTED,
    "error": "$text-error",
}


def plain(*parts: str | tuple[str, str]) -> Content:
    """Join parts into content that is never read as markup. Each is text, or text and its style."""
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Content("").join(Content.styled(clean(text).expandtabs(4), style) for text, style in pairs)


def styled(line: Line) -> Content:
    """A line of a reply in its style.

    A memory's number carries its id, and a quoted passage its place, for a click to find.
    """
    text = plain((line.text, _STYLES[line.style]), (f"  {line.aside}" if line.aside else "", MUTED))
    if line.passage:
        return text.stylize(Style.from_meta({"passage": tuple(line.passage)}))
    if line.memory is None:
        return text
    return (
        plain((f"[{line.memory}]", "$text-primary")).stylize(Style.from_meta({"memory": line.memory}))
        + " "
        + text
    )


def fitted(line: Line, width: int) -> Content:
    """Fit a line of a reply to a width.

    An aside that would be broken across lines starts on one of its own.
    """
    whole = styled(line)
    if not line.aside or whole.cell_length <= width:
        return whole
    aside = plain((line.aside, MUTED)).wrap(max(width - 2, 10))
    return lines(styled(line._replace(aside="")), *(plain("  ") + part for part in aside))


def lines(*contents: Content) -> Content:
    return Content("\n").join(contents)


def toast(node: DOMNode, message: str, severity: SeverityLevel = "information") -> None:
    """Show a notice. A line of good news goes to the status bar, where it covers nothing."""
    message = clean(message)
    if severity == "information" and "\n" not in message and len(message) <= node.app.size.width - 4:
        node.post_message(News(message))
    elif not any(shown.message == message and not shown.has_expired for shown in node.app._notifications):
        node.app.notify(
            message, severity=severity, markup=False, timeout=6 if severity == "information" else 10
        )


async def copy_out(node: DOMNode, text: str) -> str:
    """Copy a text to the clipboard.

    Says what was done. The terminal's route is the only one over SSH, but it cannot confirm.
    """
    node.app.copy_to_clipboard(text)
    try:
        await write_clipboard(text)
    except MemtuiError:
        return "Asked the terminal to copy"
    return "Copied"


def explain(error: BaseException | None) -> str:
    return str(error) if isinstance(error, MemtuiError) else f"Unexpected error: {error!r}"


def report_missing_embedder(node: DOMNode, activity: Activity, error: MemtuiError) -> None:
    """Say once that there is no embedder. The status bar keeps it in view from then on."""
    if not activity.lacks_embedder:
        toast(node, f"{error} Search is by keyword only.", "warning")
    activity.lacks_embedder = True
