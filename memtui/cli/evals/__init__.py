"""The eval command, whose subcommands have a module each."""

import click

from memtui.cli.common import settings_options
from memtui.cli.evals import handoffs, quality


@click.group("eval", short_help="Run an evaluation.")
@settings_options
def evaluate() -> None:
    """Run an evaluation. It uses a throwaway store, and never your own."""


for command in (*quality.COMMANDS, handoffs.handoff):
    evaluate.add_command(command)
