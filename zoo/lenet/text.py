"""Decodes users' text files, and keeps their text, such as names and labels, from acting as anything else."""

import re
import sys

# Control characters, line separators, direction overrides, stand-ins for undecodable bytes, what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

# Among more code pages, chardet takes short Western lists for Cyrillic or Arabic.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# No Western word has four accented letters in a row. Cyrillic, Greek or Chinese in an old code page does.
_ANOTHER_CODE_PAGE = re.compile(rb"[\x80-\xff]{4}")


def decoded(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252. Raises UnicodeDecodeError for any other."""
    import chardet

    found = chardet.detect(content, max_bytes=sys.maxsize, include_encodings=_ENCODINGS, compat_names=False)
    encoding = found["encoding"] or "utf-8"  # chardet names none for a file with control characters.
    if encoding == "cp1252" and (foreign := _ANOTHER_CODE_PAGE.search(content)):
        raise UnicodeDecodeError(encoding, content, *foreign.span(), "it is in another code page")
    return content.decode(encoding)


def for_terminal(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def for_spreadsheet(text: str) -> str:
    text = for_terminal(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~$]", r"\\\g<0>", for_terminal(text))


def percent(fraction: float) -> str:
    return f"{fraction:.2%}"
