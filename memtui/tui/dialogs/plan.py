"""A field for each of the writer's settings."""

from dataclasses import replace
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Label, Static

from memtui.errors import MemtuiError
from memtui.tui.display import MUTED, plain
from memtui.tui.widgets.choice_field import ChoiceField
from memtui.tui.widgets.fields import LineField, on_one_line
from memtui.tui.widgets.text_field import TextField
from memtui.writer.briefing import check_fit
from memtui.writer.plan import DEFAULTS, SETTINGS, Plan


def value_of(name: str, typed: str) -> Any:
    """The value that was typed for a setting. An empty field gives the default."""
    default, typed = getattr(DEFAULTS, name), typed.strip()
    if not typed or isinstance(default, str):
        return typed or default
    try:
        return float(typed) if isinstance(default, float) else int(typed.replace(",", ""))
    except ValueError:
        raise MemtuiError(f"{SETTINGS[name]['label']} must be a number, such as {default or 7}.") from None


class _Fields(VerticalScroll, can_focus=False, inherit_bindings=False):
    """The column of fields. The arrows move between them, and the view follows."""


class PlanDialog(ModalScreen[Plan]):
    AUTO_FOCUS = "LineField"
    BINDINGS = [
        Binding("ctrl+s", "submit"),
        Binding("escape", "dismiss"),
    ]

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self._fields = {name: _field(name, getattr(plan, name)) for name in SETTINGS}
        self._note = Static(id="meaning")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Settings of the next text", "ctrl+s keep · esc cancel"
            with _Fields():
                for name, field in self._fields.items():
                    yield Horizontal(Label(SETTINGS[name]["label"]), field, classes="field")
            yield self._note

    def on_key(self, event: events.Key) -> None:
        page = self.focused if isinstance(self.focused, TextField) else None
        is_at_edge = not page or (
            page.cursor_at_last_line if event.key == "down" else page.cursor_at_first_line
        )
        if event.key in ("up", "down") and is_at_edge:
            event.stop()
            (self.focus_next if event.key == "down" else self.focus_previous)()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        name = next(name for name, field in self._fields.items() if field is event.widget)
        lines = " One to a line." if isinstance(event.widget, TextField) else ""
        self._note.update(plain((SETTINGS[name]["meaning"] + lines, MUTED)))

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        try:
            plan = replace(self._plan, **{name: _read(name, field) for name, field in self._fields.items()})
            plan = plan.cleaned()
            check_fit(plan, plan.pins)
        except MemtuiError as error:
            self._note.update(plain((str(error), "$text-error")))
        else:
            self.dismiss(plan)


def _field(name: str, value: Any) -> ChoiceField[str] | TextField | LineField:
    if isinstance(value, bool):
        choice = ChoiceField(("no", "yes"))
        choice.value = "yes" if value else "no"
        return choice
    if isinstance(value, list):
        page = TextField("none", id=name)
        page.text = "\n".join(value)
        return page
    return LineField(
        "as configured" if name == "model" else "none",
        id=f"{name}-field",
        value=on_one_line(str("" if value is None else value)),
    )


def _read(name: str, field: ChoiceField[str] | TextField | LineField) -> Any:
    if isinstance(field, ChoiceField):
        return field.value == "yes"
    return field.text.split("\n") if isinstance(field, TextField) else value_of(name, field.text)
