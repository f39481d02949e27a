"""Turns a request into an operation, by asking memory where things are."""

import memtui

with memtui.Memory(":memory:") as memory:

    def bring(thing):
        place = memory.ask(f"Where is the {thing}?")
        if place.basis != "reasoned":
            print(f"I don't know where the {thing} is.")
            return
        print(f"Fetching the {thing} from {place.answer} (confidence {place.confidence:.2f}).")
        memory.remember(f"The {thing} is now on my desk.")

    memory.register("^bring", bring)
    memory.chat("*ground=<({SELF} * $thing) --> ^bring>")

    memory.remember("The cup is in the kitchen.")
    memory.remember("I left the cup on the balcony.")

    memory.want("bring me the cup")
    memory.want("bring me the newspaper")
    print(memory.ask("Where is the cup?").text)
