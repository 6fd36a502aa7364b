"""Each command's help, with its examples. A test runs every one of them."""

from typing import Any

from typer.core import TyperCommand

from lenet import UsageError

EXAMPLES = {
    "classify": (
        "lenet classify digit.png",
        "lenet classify digit.png -m lenet1 -m lenet4 -m lenet5 --layers layers.png",
    ),
    "read": (
        "lenet read amounts.jpg --grammar amount",
        "lenet read amounts.jpg --grammar amount --max-error 2% --csv",
    ),
    "table": ("lenet table table.jpg", "lenet table table.jpg -o table.xlsx"),
    "form": ("lenet form filled.png --template form.toml --csv",),
    "template": ("lenet template blank.png -o form.toml",),
    "review": ("lenet review results.jsonl -o checked",),
    "list": ("lenet list", "lenet list --json"),
    "info": ("lenet info lenet5",),
    "eval": (
        "lenet eval digits --data scans",
        "lenet eval -m lenet1 -m lenet5 -m digits --data scans --report report",
    ),
    "calibrate": ("lenet calibrate digits --data scans -o calibrated",),
    "train": ("lenet train finetune --from digits --data scans -o my-digits",),
    "export": ("lenet export lenet5 -o lenet5.onnx", "lenet export digits --image-input -o digits.onnx"),
    "pull": ("lenet pull digits -o my-digits",),
    "publish": ("lenet publish lenet5 --repo me/lenet5 --dry-run",),
    "demo": ("lenet demo", "lenet demo -m lenet5 -o site"),
}


def _is_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def _name_of(argument: Any) -> str:
    name = argument.metavar.strip("[]")
    return str(name) if argument.required else f"[{name}]"


class Command(TyperCommand):
    """Shows an argument as INPUT..., where Typer would add braces and its Python type."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuses a second -m where one model is taken, as Typer would keep only the last."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        models = [option for option in given if "--model" in option.opts and not option.multiple]
        if len(models) > 1:
            raise UsageError(f"`{self.name}` takes one -m; `classify` and `eval` compare several")
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(_name_of, filter(_is_argument, self.params))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters: list[Any] = self.get_params(ctx)
        arguments = [(_name_of(argument), argument.help) for argument in filter(_is_argument, parameters)]
        options = [option.get_help_record(ctx) for option in parameters if not _is_argument(option)]
        for title, rows in (("Arguments", arguments), ("Options", list(filter(None, options)))):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        super().format_epilog(ctx, formatter)
        with formatter.section("Examples"):
            for example in EXAMPLES[str(self.name)]:
                formatter.write(f"  {example}\n")  # Unwrapped, so that it can be pasted.
