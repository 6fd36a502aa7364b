"""The tables and card figures of the readers, for report.py."""

from common import AMOUNTS, DOCS, load

import lenet
from lenet.models.card import table
from lenet.models.record import Measurement, Record
from lenet.text import percent

CHEQUES = "real cheque amounts, marks ignored (a development set)"


def measured_on_real_strings(record: Record) -> tuple[Measurement, ...]:
    results = load("readers")
    if (figures := results["models"].get(record.name)) is None:
        return ()
    if figures["sha256"] != record.sha256:
        raise SystemExit(f"{record.name} has changed since it was measured; run benchmarks/readers.py")
    cheques, total = figures["cheques"], results["images"]["cheques"]
    accepted = sum(cheques["default"])
    return (
        Measurement(CHEQUES, "top-1", cheques["right"], total),
        Measurement(CHEQUES, "accepted", accepted, total),
        Measurement(CHEQUES, "wrong among accepted", cheques["default"][1], accepted),
    )


def _accepted(counts: list[int], total: int) -> tuple[str, int]:
    right, wrong = counts
    return f"{right:,} ({right / total:.1%})", wrong


def reading_tables() -> dict[str, str]:
    results, speed = load("readers"), load("readers_speed")
    images, seconds = results["images"], speed["cheque_seconds"]
    source = AMOUNTS.relative_to(DOCS.parent)
    sample = "".join(f"{source}: {each.describe()}\n" for each in lenet.read(AMOUNTS, grammar="amount"))
    return {
        "read-sample": f"```\n{sample}```",
        "readers": table(
            ("Model", "ONNX size", "Cheque amounts", "Photos", "MNIST strings", "Time a cheque"),
            (
                (
                    name,
                    f"{each['bytes'] / 1e6:.2f} MB",
                    f"{each['cheques']['right'] / images['cheques']:.1%}",
                    f"{each['photos']['right']} of {images['photos']}",
                    f"{each['mnist']['right'] / images['mnist']:.1%}",
                    f"{seconds[name] * 1000:.1f} ms",
                )
                for name, each in (results["models"] | results["peers"]).items()
            ),
        ),
        "readers-rejecting": table(
            ("Model", "Images", "Accepted and right", "Wrong", "At 1%: right", "Wrong"),
            (
                (
                    name,
                    f"{total:,} {title}",
                    *_accepted(each[key]["default"], total),
                    *_accepted(each[key]["strict"], total),
                )
                for name, each in results["models"].items()
                for (key, total), title in zip(
                    images.items(), ("cheques", "photos", "MNIST strings"), strict=True
                )
            ),
        ),
        "readers-stages": table(
            ("Model", "Error after the characters", "After the strings"),
            (
                (name, *(percent(each.fraction) for each in lenet.model_info(name).results[1::-1]))
                for name in results["models"]
            ),
        ),
        "readers-growth": table(
            ("Model", "Digits", "Time", "Allocated in Python", "Whole process"),
            (
                (
                    name,
                    length,
                    f"{each['seconds'] * 1000:.1f} ms",
                    f"{each['allocated_bytes'] / 1e6:.2f} MB",
                    f"{each['process_bytes'] / 1e6:.0f} MB",
                )
                for name, lengths in speed["growth"].items()
                for length, each in lengths.items()
            ),
        )
        + f"\n\nOn {speed['machine']}.",
    }
