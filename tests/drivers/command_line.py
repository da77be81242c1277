"""Runs `pi-table` in this process, with its output and its warnings kept apart."""

import inspect

from click.testing import CliRunner

from pi_table.cli.main import cli

# Debian has Click 8.1, which mixes the two unless it is told not to.
APART = {"mix_stderr": False} if "mix_stderr" in inspect.signature(CliRunner).parameters else {}


def invoke(*words, env=None):
    return CliRunner(env=env, **APART).invoke(cli, words, catch_exceptions=False)
