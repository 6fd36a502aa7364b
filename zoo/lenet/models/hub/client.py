"""The Hub's client, with its telemetry off and its failures as one line that never holds the token."""

import os

# The client reads this once, as it loads.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import re
from collections.abc import Iterator
from contextlib import contextmanager

import huggingface_hub as hub
from huggingface_hub import errors

from lenet.errors import HubError, LenetError, UsageError

__all__ = ["Unreachable", "check_repository", "errors", "explained", "hub"]

LOG_IN = "run `hf auth login` or set HF_TOKEN"


class Unreachable(HubError):
    """The Hub gave no answer about the repository, so a cached copy may stand in."""


def check_repository(repository: str) -> str:
    part = r"\w([\w.-]{0,94}\w)?"
    if not re.fullmatch(f"{part}/{part}", repository, re.ASCII) or re.search(r"--|\.\.|\.git$", repository):
        raise UsageError(f"'{repository}' is not a repository's name, which looks like owner/name")
    return repository


def _detail(error: Exception) -> str:
    text = getattr(error, "server_message", None) or getattr(error, "strerror", None) or str(error)
    for piece in re.findall(r"[!-~]{4,}", hub.get_token() or ""):
        text = text.replace(piece, "***")
    return " ".join(re.sub(r"Bearer .*|hf_\w{8,}", "***", text).split())[:200]


def _explain(error: Exception, action: str) -> HubError:
    cause = error
    while not isinstance(cause, errors.HfHubHTTPError) and isinstance(cause.__cause__, Exception):
        cause = cause.__cause__  # The client wraps the failures of uploads and downloads.
    if isinstance(cause, errors.OfflineModeIsEnabled):
        return Unreachable(f"cannot {action}: HF_HUB_OFFLINE is set")
    if not isinstance(cause, errors.HfHubHTTPError):
        return Unreachable(f"cannot {action}: the transfer failed ({_detail(cause)})")
    status = cause.response.status_code
    if status == 429:
        return Unreachable(f"cannot {action}: the Hub is limiting requests (429); try again in a few minutes")
    if status >= 500:
        return Unreachable(f"cannot {action}: the Hub has a fault ({status}); try again later")
    if isinstance(cause, errors.RevisionNotFoundError):
        return HubError(f"cannot {action}: the repository has no such revision")
    reasons = {
        401: f"the token is missing or not valid, or the repository does not exist (401); {LOG_IN}",
        403: "the token has no right to do that (403)",
        404: "it was not found on the Hub, or it is private (404)",
    }
    return HubError(f"cannot {action}: {reasons.get(status, f'the Hub said {status} ({_detail(cause)})')}")


@contextmanager
def explained(action: str) -> Iterator[None]:
    try:
        yield
    except LenetError:
        raise
    except Exception as error:  # The client and its HTTP library share no other base.
        raise _explain(error, action) from None  # A chained traceback could show the token.
