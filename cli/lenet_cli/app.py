"""The program as Typer sees it, before any subcommand is added."""

import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lenet_cli import console
from lenet_cli.console import WRONG_USAGE


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Typer would end with status 1.
            console.end_as_on_a_closed_pipe()


# Rich's help and tracebacks would slow every start.
app = typer.Typer(
    cls=Commands,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="print the version")] = False,
) -> None:
    """LeNets as small ONNX files. Start with: lenet classify digit.png"""
    if version:
        from importlib import metadata

        print(f"lenet-zoo {metadata.version('lenet-zoo')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help(), file=sys.stderr)
        raise typer.Exit(WRONG_USAGE)
