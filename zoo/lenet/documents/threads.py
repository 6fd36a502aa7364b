"""Holds OpenCV to a reader's limit on threads."""

import cv2


def limit_opencv(threads: int | None) -> None:
    """Each page already has a thread of its own. OpenCV has one setting for the whole process."""
    if threads is not None and cv2.getNumThreads() > 1:
        cv2.setNumThreads(1)
