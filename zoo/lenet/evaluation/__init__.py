"""Error bounds and calibration."""
