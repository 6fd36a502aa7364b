"""`lenet publish`."""

from typing import Annotated

from typer import Argument, Option

import lenet
from lenet.models.names import shipped_models
from lenet_cli.console import print_table
from lenet_cli.options import MODEL_HELP, model_names

EPILOG = "It needs a token with write access, from `hf auth login` or HF_TOKEN."


def run(
    model: Annotated[
        str | None, Argument(metavar="[MODEL]", help=MODEL_HELP, autocompletion=model_names)
    ] = None,
    repo: Annotated[
        str | None, Option(metavar="OWNER/NAME", help="the repository, which is created if need be")
    ] = None,
    zoo: Annotated[
        str | None, Option(metavar="OWNER", help="publish every shipped model, each as OWNER/its-name")
    ] = None,
    private: Annotated[bool, Option("--private", help="create the repository as a private one")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="list the files, and send nothing")] = False,
) -> None:
    """Upload a model to the Hugging Face Hub, as one commit."""
    if zoo and not model and not repo:
        repositories = {name: f"{zoo}/{name}" for name in shipped_models()}
    elif model and repo and not zoo:
        repositories = {model: repo}
    else:
        raise lenet.UsageError("give a MODEL and --repo OWNER/NAME, or only --zoo OWNER")
    for name, repository in repositories.items():
        done = lenet.publish(name, repository, private=private, dry_run=dry_run)
        if done.commit:
            print(f"hf://{done.repository}@{done.commit}")
        else:
            print(f"{done.repository} would get:")
            print_table([(f"  {file}", f"{size:,} bytes") for file, size in done.files.items()], "<>")
