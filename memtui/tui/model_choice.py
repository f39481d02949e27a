"""Choosing another chat model from within the app."""

from dataclasses import replace

from textual.widget import Widget

from memtui.models.chat import closing_model
from memtui.models.choice import DEFAULT_EMBEDDED_MODEL, choose_chat_model
from memtui.models.server import ServerChat
from memtui.presets import OPENAI_URL, PRESETS
from memtui.settings import Settings
from memtui.tui.dialogs import Choose
from memtui.tui.display import MUTED, plain


async def choose_model(asker: Widget, configured: Settings, current: Settings) -> Settings | None:
    """No server is contacted until it is chosen. Call it from a worker."""
    places = {"Embedded": (replace(configured, base_url="", api_key="", model=""), DEFAULT_EMBEDDED_MODEL)}
    if configured.base_url or configured.api_key or configured.model:
        places["As configured"] = (configured, choose_chat_model(configured).label)
    for preset in PRESETS.values():
        key = configured.api_key if (configured.base_url or OPENAI_URL) == preset.url else ""
        places[preset.title] = (
            replace(configured, base_url=preset.url, api_key=key or preset.key, model=""),
            preset.url,
        )
    is_here = [_place_of(settings) == _place_of(current) for settings, _ in places.values()]
    here = is_here.index(True) if any(is_here) else 0
    choices = [
        plain(f"{'●' if place == here else ' '} {title:<15}", (detail, MUTED))
        for place, (title, (_, detail)) in enumerate(places.items())
    ]
    if (place := await asker.app.push_screen_wait(Choose("Where the model runs", choices, here))) is None:
        return None
    settings = list(places.values())[place][0]
    model = choose_chat_model(settings)
    if not isinstance(model, ServerChat):
        return settings
    async with closing_model(model):
        names = sorted(await model.offered(), key=lambda name: (name != current.model, name))
    chosen = (
        await asker.app.push_screen_wait(Choose("Which model", list(map(plain, names)))) if names[1:] else 0
    )
    return None if chosen is None else replace(settings, model=names[chosen] if names else settings.model)


def _place_of(settings: Settings) -> str:
    """A server's address, or else the embedded model's name."""
    return settings.base_url or (OPENAI_URL if settings.api_key else settings.model)
