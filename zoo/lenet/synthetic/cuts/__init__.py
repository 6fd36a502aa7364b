"""The parts of pages that each network learns from."""
