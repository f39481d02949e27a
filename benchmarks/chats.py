"""Plain ChatGPT exports, whose words show on the screen which session is open."""

import json


def conversation(number, messages=10, reply=""):
    """A ChatGPT record that is titled TitleN and says BodyN. The lowest number is the newest.

    `reply` is added to each of the assistant's messages.
    """
    mapping = {}
    for turn in range(messages):
        text = f"Body{number} " + "and some more words " * 20 + (reply if turn % 2 else "")
        content = {"content_type": "text", "parts": [text]}
        message = {"author": {"role": ("user", "assistant")[turn % 2]}, "content": content}
        mapping[str(turn)] = {"parent": str(turn - 1), "message": message}
    return {"id": number, "title": f"Title{number}", "create_time": 1.7e9 - number, "mapping": mapping}


def write_export(path, conversations):
    path.write_text(json.dumps([conversation(number) for number in range(1, conversations + 1)]))
