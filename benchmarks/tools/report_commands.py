"""The command reference, from Typer's help, for report.py."""

import typer

from lenet_cli.main import COMMANDS, command_line

WIDTH = 100  # in characters. Help otherwise takes the width of the terminal.


def command_reference() -> dict[str, str]:
    program = command_line(COMMANDS)
    root = typer.Context(program, info_name="lenet", terminal_width=WIDTH, help_option_names=[])
    sections = []
    for name, command in program.commands.items():
        help_text = command.get_help(typer.Context(command, info_name=name, parent=root))
        sections.append(f"## lenet {name}\n\n```text\n{help_text}\n```\n")
    return {"commands": "\n" + "\n".join(sections)}
