"""From scores to an answer, by graphs under a grammar."""
