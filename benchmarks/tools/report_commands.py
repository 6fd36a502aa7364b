"""The command reference, from Typer's help, for report.py."""

from importlib import import_module

import typer
from typer.core import TyperGroup

from lenet_cli.main import COMMANDS, MODULES, app

WIDTH = 100  # in characters. Help otherwise takes the width of the terminal.


def command_reference() -> dict[str, str]:
    for name in COMMANDS:
        module = import_module(f"lenet_cli.{MODULES.get(name, name)}")
        app.command(name, epilog=getattr(module, "EPILOG", None))(module.run)
    program = typer.main.get_command(app)
    assert isinstance(program, TyperGroup)
    root = typer.Context(program, info_name="lenet", terminal_width=WIDTH, help_option_names=[])
    sections = []
    for name, command in program.commands.items():
        help_text = command.get_help(typer.Context(command, info_name=name, parent=root))
        sections.append(f"## lenet {name}\n\n```text\n{help_text}\n```\n")
    return {"commands": "\n" + "\n".join(sections)}
