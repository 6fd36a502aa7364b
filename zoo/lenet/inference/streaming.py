"""Spreads a stream of work over the cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from numbers import Integral
from typing import TypeVar

from lenet.errors import UsageError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

LARGEST_BATCH = 32
MOST_THREADS = 1024


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checked_threads(threads: int | None) -> int | None:
    if threads is not None and not (isinstance(threads, Integral) and 1 <= threads <= MOST_THREADS):
        raise UsageError(f"the threads must be a whole number from 1 to {MOST_THREADS}, not {threads}")
    return threads


def map_batches(
    work: Callable[[list[Item]], list[Answer]],
    items: Iterable[Item],
    threads: int | None = None,
    largest_batch: int = LARGEST_BATCH,
) -> Iterator[Answer]:
    """By default on a thread per core."""
    failure: Exception | None = None

    def until_failure() -> Iterator[Item]:
        nonlocal failure
        try:
            yield from items
        except Exception as error:  # Raised after the answers for the items before it.
            failure = error

    threads = threads or usable_cores()
    yield from _map_batches(work, _batches(until_failure(), threads, largest_batch), threads)
    if failure:
        raise failure


def _batches(remaining: Iterator[Item], threads: int, largest: int) -> Iterator[list[Item]]:
    """They grow slowly, so that the first answer comes at once and a few large photos are shared out."""
    taken = 0
    while batch := list(islice(remaining, min(1 + taken // (8 * threads), largest))):
        taken += len(batch)
        yield batch


def _map_batches(
    work: Callable[[list[Item]], list[Answer]], batches: Iterator[list[Item]], threads: int
) -> Iterator[Answer]:
    for batch in islice(batches, None if threads == 1 else 1):  # One image needs no pool.
        yield from work(batch)
    if (second := next(batches, None)) is None:
        return

    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        pending = deque([pool.submit(work, second)])
        for batch in batches:
            pending.append(pool.submit(work, batch))
            while pending and (len(pending) > 2 * threads or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
