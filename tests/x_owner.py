"""Owns the X clipboard as a password manager does: it offers text, and a hint beside it."""

import threading
from contextlib import contextmanager

from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.protocol.event import SelectionNotify


@contextmanager
def concealed(text):
    """Yields the names of the types that are asked for. It ends when something else is copied."""
    display, asked = Display(), []
    names = ("TARGETS", "UTF8_STRING", "x-kde-passwordManagerHint")
    offered = [display.intern_atom(name) for name in names]
    window = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    window.set_selection_owner(display.intern_atom("CLIPBOARD"), X.CurrentTime)
    display.sync()

    def serve():
        while (request := display.next_event()).type != X.SelectionClear:
            if request.type == X.SelectionRequest:
                asked.append(display.get_atom_name(request.target))
                is_list = request.target == offered[0]
                value = (Xatom.ATOM, 32, offered) if is_list else (request.target, 8, text.encode())
                request.requestor.change_property(request.property, *value)
                fields = ("time", "requestor", "selection", "target", "property")
                request.requestor.send_event(SelectionNotify(**{f: getattr(request, f) for f in fields}))
                display.flush()

    serving = threading.Thread(target=serve, daemon=True)
    serving.start()
    yield asked
    serving.join(10)
    display.close()
