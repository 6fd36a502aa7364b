"""One call for one file: its numbers, its tables or its form."""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Unpack

from lenet.documents.one.reader import OneReader
from lenet.errors import extra_needed_for
from lenet.images.documents import PageChoice
from lenet.images.sources import ImageSource
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_READER, is_shipped
from lenet.reading.expected import Expected
from lenet.reading.found import Item
from lenet.reading.page_reader import PageReader
from lenet.reading.reader import Reader
from lenet.reading.result import Reading

if TYPE_CHECKING:
    from lenet.documents.results import Cell, Field


@lru_cache(maxsize=8)
def _shipped(kind: Callable[..., PageReader[Any]], model: ModelName, **options: Any) -> PageReader[Any]:
    return kind(model, **options)


def _loaded(
    kind: Callable[..., PageReader[Item]], model: ModelName, pages: PageChoice, **options: Any
) -> PageReader[Item]:
    # A file may change between two calls, and a list is no key.
    if (
        is_shipped(model)
        and pages is None
        and all(options.get(key) is None for key in ("range", "one_of", "template"))
    ):
        return _shipped(kind, os.fspath(model), **options)
    return kind(model, pages=pages, **options)


def read(
    image: ImageSource,
    model: ModelName = DEFAULT_READER,
    *,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    threads: int | None = None,
    pages: PageChoice = None,
    one: bool = False,
    **expected: Unpack[Expected],
) -> list[Reading]:
    """Read each number in a path, bytes, a file, a Pillow image or an array. The rest is as for `Reader`.

    With `one`, each page gives only the number that is wanted, such as a cheque's amount.
    """
    rule = {"max_error": max_error, "margin": margin, "reject": reject}
    return _loaded(OneReader if one else Reader, model, pages, threads=threads, **expected, **rule).read(
        image
    )


def read_table(
    image: ImageSource,
    model: ModelName = DEFAULT_READER,
    *,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    threads: int | None = None,
    pages: PageChoice = None,
    template: str | os.PathLike[str] | None = None,
    words: bool = True,
    **expected: Unpack[Expected],
) -> list["Cell"]:
    """Read every cell of every table. The arguments are those of `read`, but "decimal" is the default."""
    with extra_needed_for("reading tables", "documents"):
        from lenet.documents.tables.reader import TableReader

    rule = {"max_error": max_error, "margin": margin, "reject": reject}
    own = {"template": template, "words": words}
    return _loaded(TableReader, model, pages, threads=threads, **own, **expected, **rule).read(image)


def read_form(
    image: ImageSource,
    template: str | os.PathLike[str],
    model: ModelName = DEFAULT_READER,
    *,
    max_error: float | None = None,
    margin: float | None = None,
    reject: bool = True,
    threads: int | None = None,
    pages: PageChoice = None,
    words: bool = True,
    decimal_mark: str | None = None,
    brackets: str | None = None,
) -> list["Field"]:
    """Read the fields of a template on each page."""
    with extra_needed_for("reading forms", "documents"):
        from lenet.documents.forms.reader import FormReader

    rule: dict[str, Any] = {"max_error": max_error, "margin": margin, "reject": reject}
    notation: dict[str, Any] = {"decimal_mark": decimal_mark, "brackets": brackets}
    return FormReader(template, model, threads=threads, pages=pages, words=words, **notation, **rule).read(
        image
    )
