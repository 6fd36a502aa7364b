"""The field locator of the 1998 paper: the one wanted number among all that a page holds."""
