"""Reads photos of one meter, each cropped to its digits.

A meter never runs back, and gains at most MOST between two photos. So each reading narrows the next.

python examples/read_meter.py photos/ 472.0 1
python examples/read_meter.py meter.jpg 206.9 0.5 --implied-decimals 3 --state meter.json

For a folder it prints a CSV, in the order of the photos' names. For one photo it prints the reading alone, or
exits with status 3 if there is none.
"""

import argparse
import csv
import json
import sys
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path

import lenet

NOT_READ = 3


@dataclass
class Meter:
    last: Decimal
    most: Decimal
    decimals: int
    has_point: bool
    unread: int = 0  # photos since the last reading; each one widens the range

    def read(self, photo: Path) -> Decimal | None:
        low, high = self.last, self.last + (self.unread + 1) * self.most
        if self.has_point:
            reader, shift = lenet.Reader(decimals=self.decimals, range=(low, high)), 0
        else:  # Drums show a whole number of the smallest unit.
            shift = self.decimals
            reader = lenet.Reader(range=(low.scaleb(shift), high.scaleb(shift)))
        labels = set()
        for reading in reader.read_many([photo]):
            if reading.error:
                print(f"{photo}: {reading.error}", file=sys.stderr)
            elif reading.label:
                labels.add(reading.label)
        if len(labels) != 1:
            self.unread += 1
            return None
        self.last, self.unread = Decimal(labels.pop()).scaleb(-shift), 0
        return self.last

    def resume_from(self, state: Path) -> None:
        try:
            kept = json.loads(state.read_text())
            self.last, self.unread = number(kept["last"]), kept["unread"]
        except (ValueError, KeyError, TypeError):
            sys.exit(f"{state} holds no reading; delete it to start again")

    def keep_in(self, state: Path) -> None:
        temporary = state.with_name(f".{state.name}.new")
        temporary.write_text(json.dumps({"last": str(self.last), "unread": self.unread}))
        temporary.replace(state)


def number(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise ValueError(text) from None


def parsed_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", metavar="PHOTOS", type=Path, help="a folder, or one photo")
    parser.add_argument(
        "last", metavar="LAST", type=number, help="the reading before them, with all decimals"
    )
    parser.add_argument(
        "most", metavar="MOST", type=number, help="the most that it gains from photo to photo"
    )
    parser.add_argument(
        "--implied-decimals", metavar="N", type=int, help="it prints no point, and N digits are decimals"
    )
    parser.add_argument(
        "--state", metavar="FILE", type=Path, help="keeps the last reading between runs, in place of LAST"
    )
    return parser.parse_args()


def main() -> int:
    given = parsed_arguments()
    has_point = given.implied_decimals is None
    decimals = len(f"{given.last:f}".partition(".")[2]) if has_point else given.implied_decimals
    meter = Meter(given.last, given.most, decimals, has_point)
    if given.state and given.state.exists():
        meter.resume_from(given.state)

    status = 0
    if given.photos.is_dir():
        output = csv.writer(sys.stdout, lineterminator="\n")
        for photo in sorted(given.photos.glob("[!.]*")):
            output.writerow([photo.name, meter.read(photo)])
    elif (reading := meter.read(given.photos)) is None:
        status = NOT_READ
    else:
        print(reading)
    if given.state:
        meter.keep_in(given.state)
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (lenet.LenetError, OSError) as error:
        sys.exit(str(error))
