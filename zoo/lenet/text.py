"""Decodes users' text files, and keeps their text, such as names and labels, from acting as anything else."""

import json
import re

# Control characters, line separators, direction overrides and the stand-ins for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# No Western word has four accented letters in a row. Cyrillic, Greek or Chinese in an old code page does.
_ANOTHER_CODE_PAGE = re.compile(rb"[\x80-\xff]{4}")


def decoded(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252. Raises UnicodeDecodeError for any other.

    The bytes decide, and no statistics: on short tables, libraries that guess take valid UTF-8 for others.
    """
    encoding = json.detect_encoding(content)  # One of the UTFs, by a byte order mark or by zero bytes.
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8" or _ANOTHER_CODE_PAGE.search(content):
            raise
        return content.decode("cp1252")


def for_terminal(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def for_spreadsheet(text: str) -> str:
    text = for_terminal(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~$]", r"\\\g<0>", for_terminal(text))


def percent(fraction: float) -> str:
    return f"{fraction:.2%}"
