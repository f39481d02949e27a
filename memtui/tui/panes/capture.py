"""Capture: the form, beside the memories that are already kept."""

import asyncio
from dataclasses import replace

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static

from memtui.clipboard import read_clipboard
from memtui.errors import MemtuiError
from memtui.memory import describe
from memtui.text import counted
from memtui.tui.display import MUTED, explain, lines, plain, styled, toast
from memtui.tui.messages import CaptureClosed, Passage, StoreChanged
from memtui.tui.panes.pane import SAVING, Pane
from memtui.tui.widgets.fields import Page
from memtui.tui.widgets.memory_list import MemoryList

_TYPING_PAUSE_SECONDS = 0.15
_PLACEHOLDER = "Type or paste what is worth keeping, or press ctrl+t for the clipboard. Then ctrl+s saves it."


class CapturePane(Pane):
    BINDINGS = [
        Binding("ctrl+s", "save", "Save", id="capture.save", tooltip="Save the form as a memory"),
        Binding("ctrl+n", "discard", "Clear", id="capture.clear", tooltip="Clear the form; ctrl+z undoes it"),
        Binding("ctrl+f", "search", "Search", id="capture.search", tooltip="Search your memories"),
        Binding(
            "delete,f",
            "forget",
            "Forget",
            key_display="f",
            id="capture.forget",
            tooltip="Forget the memory under the cursor",
        ),
        Binding(
            "escape",
            "leave",
            "Back",
            show=False,
            id="capture.leave",
            tooltip="Leave the form; its text stays",
        ),
        # The field's own paste sees only what was copied inside the app.
        Binding("ctrl+v", "paste", show=False, priority=True),
    ]

    _passage = Passage()
    _cleared = Passage()

    def compose(self) -> ComposeResult:
        self._set_aside: list[Passage] = []
        self._being_saved: list[Passage] = []
        self._page = Page(_PLACEHOLDER, id="text")
        self._source = Static(id="source")
        self._preview = Static()
        self._memories = MemoryList(self.workspace, self.activity)
        with Vertical(id="form"):
            yield from (self._page, self._source)
            with VerticalScroll(id="preview", classes="box", can_focus=False) as box:
                is_server = self.workspace.chat_model.is_server
                box.border_title = "By rule; the model reads it on saving" if is_server else "Understood as"
                yield self._preview
        yield self._memories

    def on_mount(self) -> None:
        self._describe_source()

    def enter(self) -> None:
        self.screen.set_focus(self._page)

    def reload(self) -> None:
        self._memories.reload()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._memories.rows.has_focus if action == "forget" else True

    def unsaved(self) -> list[str]:
        drafts = [*self._being_saved, *self._set_aside, *filter(_is_worth_keeping, [self._draft()])]
        return [draft.text for draft in drafts]

    def fill(self, passage: Passage) -> None:
        """Unsaved text is set aside, and comes back when this passage is done with."""
        if _is_worth_keeping(self._draft()) and self._page.text != passage.text:
            self._set_aside.append(self._draft())
        self._load(passage)

    def on_text_area_changed(self) -> None:
        if self._page.was_filled_by_paste:
            self._page.was_filled_by_paste = False
            self._passage = Passage("", "clipboard", "clipboard")
        elif not self._page.text.strip():
            self._passage = Passage()
        elif self._passage == Passage() and self._page.text == self._cleared.text:
            # An undo brought the text back, so its source comes back too.
            self._passage = self._cleared
        self._describe_source()
        self._update_preview()

    def action_save(self) -> None:
        if not self._page.text.strip():
            toast(self, "The form is empty. Type something, or press ctrl+t for the clipboard.")
            return
        self._being_saved.append(self._draft())
        self._save(self._draft())
        self._load_next()
        self.post_message(CaptureClosed())

    def action_discard(self) -> None:
        self._cleared = self._draft()
        self._load_next()

    async def action_search(self) -> None:
        await self.screen.run_action("show('capture')")
        self.screen.set_focus(self._memories.query_line)

    def action_forget(self) -> None:
        self._memories.forget_current()

    def action_leave(self) -> None:
        if self.screen.has_class("-beside"):
            self.post_message(CaptureClosed())
        else:
            self.screen.set_focus(self._memories.rows)

    @work(group="paste", exclusive=True, exit_on_error=False)
    async def action_paste(self) -> None:
        text = await read_clipboard()
        if self.screen.focused:
            self.screen.focused.post_message(events.Paste(text))

    def _draft(self) -> Passage:
        is_edited = self._passage.is_edited or self._page.text != self._passage.text
        return replace(self._passage, text=self._page.text, is_edited=is_edited)

    def _load_next(self) -> None:
        self._load(self._set_aside.pop() if self._set_aside else Passage())

    def _load(self, passage: Passage) -> None:
        self._passage = passage
        # Unlike load_text, this can be undone.
        self._page.history.checkpoint()
        self._page.replace(passage.text, (0, 0), self._page.document.end)
        self._page.move_cursor((0, 0))

    def _describe_source(self) -> None:
        self._page.border_title = "Capture" + (
            f" · {counted(len(self._set_aside), 'draft')} waiting" if self._set_aside else ""
        )
        self._source.update(plain(("Source: ", MUTED), self._passage.source))

    @work(group="preview", exclusive=True, exit_on_error=False)
    async def _update_preview(self) -> None:
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        try:
            reading = await self.workspace.mind.preview(
                self._page.text, self._passage.origin, by_user=self._passage.is_by_user
            )
        except MemtuiError as error:
            self._preview.update(plain((str(error), "$text-warning")) if self._page.text.strip() else "")
        else:
            self._preview.update(lines(*map(styled, describe.understanding(reading))))

    @work(group=SAVING, exit_on_error=False)
    async def _save(self, passage: Passage) -> None:
        try:
            with self.activity.job("Saving"):
                kept = await self.workspace.mind.remember(passage.text, passage.origin, passage.message_id)
        except Exception as error:
            toast(self, f"{explain(error)} The text is back in the Capture form.", "error")
            self.fill(replace(passage, is_edited=True))
        else:
            toast(self, describe.saving(kept))
            self.post_message(StoreChanged())
        self._being_saved.remove(passage)


def _is_worth_keeping(draft: Passage) -> bool:
    """An untouched message can be captured again from its session."""
    return bool(draft.text.strip()) and (draft.is_edited or draft.origin != "message")
