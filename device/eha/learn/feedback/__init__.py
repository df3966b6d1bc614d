"""Feeding back: a carer's corrections and examples teach the state models, in a process of its own.

Importing this loads neither OpenCV nor the learning libraries.
"""

from eha.learn.feedback.jobs import LEAST_CORRECTIONS, LEAST_EXAMPLES, MOST_EXAMPLES, retrain, retrain_when_due, teach
from eha.learn.feedback.state import Status, go_back, idle, status, wait

__all__ = [
    "LEAST_CORRECTIONS",
    "LEAST_EXAMPLES",
    "MOST_EXAMPLES",
    "Status",
    "go_back",
    "idle",
    "retrain",
    "retrain_when_due",
    "status",
    "teach",
    "wait",
]
