"""Training sets that take long to make. Finished shards stay in the workspace for a resumed run."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from lenet.files import write_atomically

Arrays = dict[str, Any]


def shards_of(count: int, shard_of: Callable[[int], Arrays], stem: Path) -> list[Arrays]:
    paths = [Path(f"{stem}-{number:03}.npz") for number in range(count)]
    missing = [number for number, path in enumerate(paths) if not path.exists()]
    for number in tqdm(missing, f"making {stem.name}", count, initial=count - len(missing), unit="shard"):
        np.savez(content := BytesIO(), **shard_of(number))
        write_atomically(paths[number], content.getvalue())
    return [np.load(path) for path in paths]


def in_shards(count: int, shard_of: Callable[[int], Arrays], stem: Path) -> Arrays:
    """Each named array of all the shards, joined."""
    shards = shards_of(count, shard_of, stem)
    return {name: np.concatenate([shard[name] for shard in shards]) for name in shards[0]}
