"""Learns about its user, and remembers between runs: python examples/learns_about_you.py [STORE]"""

import asyncio
import sys

import memtui


async def main(store):
    async with memtui.AsyncMemory(store) as memory:
        name = await memory.ask("What is my name?")
        if name.basis == "reasoned":
            print(f"Welcome back, {name.answer}.")
        else:
            print("What is your name?")
            await memory.remember(f"My name is {sys.stdin.readline().strip().title()}.")

        # The interview asks only for what memory does not say yet.
        print((await memory.chat("*interview=me")).text)
        for line in sys.stdin:
            if line.strip():
                print((await memory.chat(line)).text)

        print("What I believe about you:")
        for belief in await memory.beliefs("you"):
            print(f"  {belief.text} (confidence {belief.confidence:.2f})")


asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else "about-you.db"))
