"""The page of `lenet demo`."""
