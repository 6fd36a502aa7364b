"""The page of `lenet eval --report`."""
