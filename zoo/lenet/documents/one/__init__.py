"""Picks the one wanted number on a page, such as a cheque's amount: the field locator of the 1998 paper.

1. `reader` reads every line of the page. Each line is a *candidate*.
2. `cues` describes each candidate by its *cues*: numeric features of its looks and its surroundings.
3. `locator` turns the cues into a *penalty* with a small network. The lowest penalty wins, and a close rival
   with another answer lowers the winner's confidence.
"""
