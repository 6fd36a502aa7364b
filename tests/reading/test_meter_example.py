import subprocess

import pytest
from helpers import example, saved, typed


def test_drums_have_implied_decimals(tmp_path):
    for number, text in enumerate(("00206922", "00906950", "00207800")):
        saved(typed(text), tmp_path / f"{number}.png")
    lines = example("read_meter.py", tmp_path, "206.9", "0.5", "--implied-decimals", "3").split()
    assert lines == [b"0.png,206.922", b"1.png,", b"2.png,207.800"]


def test_a_sensor_gets_one_number_and_its_range_widens_from_run_to_run(tmp_path):
    photo = saved(typed("00207800"), tmp_path / "meter.png")
    words = photo, "206.9", "0.5", "--implied-decimals", "3", "--state", tmp_path / "meter.json"
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        example("read_meter.py", *words)
    assert (refusal.value.returncode, refusal.value.stdout) == (3, b"")
    assert example("read_meter.py", *words).strip() == b"207.800"


def test_an_empty_state_file_is_named(tmp_path, capfd):
    (state := tmp_path / "meter.json").touch()
    with pytest.raises(subprocess.CalledProcessError):
        example("read_meter.py", "meter.png", "206.9", "0.5", "--state", state)
    assert "holds no reading" in capfd.readouterr().err
