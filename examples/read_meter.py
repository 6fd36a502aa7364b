"""Reads photos of one meter in the order of their names, and prints a CSV of the readings.

A meter never runs back, and gains at most MOST between two photos. So each reading narrows the next.

python examples/read_meter.py PHOTOS LAST MOST
"""

import csv
import sys
from decimal import Decimal
from pathlib import Path

import lenet


def main(photos: str, known: str, most: str) -> None:
    last, since, output = Decimal(known), 0, csv.writer(sys.stdout, lineterminator="\n")
    decimals = len(known.partition(".")[2])
    for photo in sorted(Path(photos).glob("[!.]*")):
        since += 1  # The range widens with each photo that was not read.
        reader = lenet.Reader(decimals=decimals, range=(last, last + since * Decimal(most)))
        labels = {each.label for each in reader.read_many([photo]) if each.label}
        output.writerow([photo.name, *labels] if len(labels) == 1 else [photo.name, ""])
        if len(labels) == 1:
            last, since = Decimal(labels.pop()), 0


if __name__ == "__main__":
    main(*sys.argv[1:])
