"""Spreads a stream of work over all cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

LARGEST_BATCH = 32


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_batches(work: Callable[[list[Item]], list[Answer]], items: Iterable[Item]) -> Iterator[Answer]:
    failure: Exception | None = None

    def until_failure() -> Iterator[Item]:
        nonlocal failure
        try:
            yield from items
        except Exception as error:  # Raised after the answers for the items before it.
            failure = error

    yield from _map_batches(work, until_failure())
    if failure:
        raise failure


def _map_batches(work: Callable[[list[Item]], list[Answer]], remaining: Iterator[Item]) -> Iterator[Answer]:
    # The first answer comes at once, and one image needs no threads.
    if first := list(islice(remaining, 1)):
        yield from work(first)
    if not (batch := list(islice(remaining, 1))):
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    cores = usable_cores()
    pending: deque[Future[list[Answer]]] = deque()
    pool, taken = ThreadPoolExecutor(cores), 0
    try:
        while batch:
            pending.append(pool.submit(work, batch))
            taken += len(batch)
            while pending and (len(pending) > 2 * cores or pending[0].done()):
                yield from pending.popleft().result()
            # Batches grow slowly, so that a few large photos are still shared out evenly.
            batch = list(islice(remaining, min(1 + taken // (8 * cores), LARGEST_BATCH)))
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
