"""From a line to the scores of what it might say."""
