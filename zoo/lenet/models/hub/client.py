"""The Hub's client, with its telemetry off and its failures as one line that never holds the token."""

import os

# The client reads this once, as it loads.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import TypeVar

import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from lenet.errors import HubError, LenetError, UsageError

__all__ = ["Unreachable", "check_repository", "errors", "explained", "hub", "patiently", "validate_card"]

LOG_IN = "run `hf auth login` or set HF_TOKEN"
PASSING_FAULTS = (429, 500, 502, 503, 504)
WAITS, LONGEST_WAIT = (1, 2, 4), 3601  # in seconds; the Hub counts commits by the hour

T = TypeVar("T")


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


def _cause(error: Exception) -> Exception:
    while not isinstance(error, errors.HfHubHTTPError) and isinstance(error.__cause__, Exception):
        error = error.__cause__  # The client wraps the failures of uploads and downloads.
    return error


def _asked_wait(error: errors.HfHubHTTPError) -> int:
    headers = error.response.headers
    if error.response.status_code == HTTPStatus.TOO_MANY_REQUESTS and (
        limit := parse_ratelimit_headers(headers)
    ):
        return limit.reset_in_seconds + 1
    return int(asked) if (asked := headers.get("Retry-After", "")).isdecimal() else 0


def patiently(request: Callable[[], T]) -> T:
    """The client repeats most requests itself, but not those that publish, nor a file's GET after a 5xx."""
    for wait in WAITS:
        try:
            return request()
        except errors.HfHubHTTPError as error:
            status, wait = error.response.status_code, max(wait, _asked_wait(error))
            if status not in PASSING_FAULTS or wait > LONGEST_WAIT:
                raise
            logging.getLogger("lenet").warning(f"the Hub is busy ({status}); trying again in {wait} s")
            time.sleep(wait)
    return request()


def _explain(error: Exception, action: str) -> HubError:
    cause = _cause(error)
    if isinstance(cause, errors.OfflineModeIsEnabled):
        return Unreachable(f"cannot {action}: HF_HUB_OFFLINE is set")
    if not isinstance(cause, errors.HfHubHTTPError):
        return Unreachable(f"cannot {action}: the transfer failed ({_detail(cause)})")
    status = cause.response.status_code
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Unreachable(f"cannot {action}: the Hub is limiting requests (429); try again in a few minutes")
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Unreachable(f"cannot {action}: the Hub has a fault ({status}); try again later")
    if isinstance(cause, errors.GatedRepoError):
        return HubError(
            f"cannot {action}: the repository is gated; ask for access on its page, then {LOG_IN}"
        )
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


def validate_card(card: str) -> None:
    try:
        patiently(hub.ModelCard(card).validate)
    except ValueError as error:
        raise HubError(
            f"the Hub refuses the card; mend its fields in config.json ({_detail(error)})"
        ) from None
