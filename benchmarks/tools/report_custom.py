"""The tables of docs/guides/your-images.md and docs/explanation/rejection.md, for report.py."""

from benchmarks.common import load
from lenet.models.card import table
from lenet.text import percent


def _change(case: dict[str, dict[str, float | None]], figure: str) -> str:
    shares = (case[when][figure] for when in ("before", "after"))
    return " → ".join("-" if share is None else f"{share:.1%}" for share in shares)


def custom_tables() -> dict[str, str]:
    guarantee, tuning = load("guarantee"), load("finetuning")
    broken = f"of {guarantee['draws']:,}"
    return {
        "guarantee": table(
            (
                "Model",
                "Raw error",
                "Limit",
                "Images",
                f"Broken, {broken}",
                "Refused",
                "Coverage",
                "Best possible",
                f"Naive: broken, {broken}",
            ),
            (
                (
                    case["model"],
                    percent(case["raw_error"]),
                    f"{case['limit'] * 100:g}%",
                    f"{case['images']:,}",
                    case["ours"]["broken"],
                    case["ours"]["refused"],
                    f"{case['ours']['coverage']:.1%}",
                    f"{case['best_coverage']:.1%}",
                    case["naive"]["broken"],
                )
                for case in guarantee["cases"]
            ),
        ),
        "finetuning": table(
            ("From", "On", "Time", "Its test error", "Error on real-digits", "Non-digits rejected"),
            (
                (
                    case["base"],
                    case["data"],
                    f"{case['seconds']} s",
                    *(
                        _change(case, figure)
                        for figure in ("test_error", "real_digits_error", "non_digits_rejected")
                    ),
                )
                for case in tuning["cases"]
            ),
        )
        + f"\n\nOn {tuning['machine']}.",
    }
