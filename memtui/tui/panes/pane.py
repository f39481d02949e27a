"""What the four panes have in common."""

from textual.widget import Widget
from textual.worker import Worker

from memtui.tui.activity import Activity
from memtui.tui.display import report_failure
from memtui.workspace import Workspace

# The group of workers that write what the user has just done.
SAVING = "saving"


class Pane(Widget):
    """A pane is hidden and never removed, so its workers carry on while another is shown."""

    def __init__(self, name: str, workspace: Workspace, activity: Activity) -> None:
        super().__init__(id=name)
        self.workspace = workspace
        self.activity = activity

    def enter(self) -> None:
        """Take the focus."""
        raise NotImplementedError

    def reload(self) -> object:
        """Start showing the store as it now is."""
        raise NotImplementedError

    def unsaved(self) -> list[str]:
        """The user's text that would be lost if the app ended now."""
        return []

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        report_failure(self, event)
