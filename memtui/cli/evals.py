"""The eval command, whose subcommands have a module each."""

import click

from memtui.cli import eval_quality
from memtui.cli.common import settings_options
from memtui.cli.eval_handoff import handoff


@click.group("eval", short_help="Run an evaluation.")
@settings_options
def evaluate() -> None:
    """Run an evaluation. It uses a throwaway store, and never your own."""


for command in (*eval_quality.COMMANDS, handoff):
    evaluate.add_command(command)
