"""An item, with what its picture and its page's orientation are worked out from."""

from typing import Generic, NamedTuple, TypeVar

from lenet.reading.read_line import ReadLine
from lenet.reading.result import Reading

Item = TypeVar("Item", bound=Reading)


class Found(NamedTuple, Generic[Item]):
    item: Item
    line: ReadLine | None = None


def lines_of(found: list[Found[Item]]) -> list[ReadLine]:
    return [each.line for each in found if each.line]
