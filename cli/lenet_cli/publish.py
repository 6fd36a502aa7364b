"""`lenet publish`."""

from argparse import ArgumentParser, Namespace

import lenet
from lenet.models.names import shipped_models
from lenet_cli.console import print_table
from lenet_cli.options import MODEL_HELP


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "It needs a token with write access, from `hf auth login` or HF_TOKEN."
    parser.add_argument("model", nargs="?", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("--repo", metavar="OWNER/NAME", help="the repository, which is created if need be")
    parser.add_argument("--zoo", metavar="OWNER", help="publish every shipped model, each as OWNER/its-name")
    parser.add_argument("--private", action="store_true", help="create the repository as a private one")
    parser.add_argument("--dry-run", action="store_true", help="list the files, and send nothing")


def run(given: Namespace) -> None:
    """Upload a model to the Hugging Face Hub, as one commit."""
    if given.zoo and not given.model and not given.repo:
        repositories = {name: f"{given.zoo}/{name}" for name in shipped_models()}
    elif given.model and given.repo and not given.zoo:
        repositories = {given.model: given.repo}
    else:
        raise lenet.UsageError("give a MODEL and --repo OWNER/NAME, or only --zoo OWNER")
    for model, repository in repositories.items():
        done = lenet.publish(model, repository, private=given.private, dry_run=given.dry_run)
        if done.commit:
            print(f"hf://{done.repository}@{done.commit}")
        else:
            print(f"{done.repository} would get:")
            print_table([(f"  {name}", f"{size:,} bytes") for name, size in done.files.items()], "<>")
