"""Feeding back: a carer's corrections and examples teach the state models, in a process of its own.

Importing this loads neither OpenCV nor the learning libraries.
"""

from eha.learn.feedback.forgetting import delete_class, is_damaged, mend, taught_classes
from eha.learn.feedback.jobs import LEAST_CORRECTIONS, LEAST_EXAMPLES, MOST_EXAMPLES, retrain, retrain_when_due, teach
from eha.learn.feedback.state import Status, go_back, idle, status, wait

__all__ = [
    "LEAST_CORRECTIONS",
    "LEAST_EXAMPLES",
    "MOST_EXAMPLES",
    "Status",
    "delete_class",
    "go_back",
    "idle",
    "is_damaged",
    "mend",
    "retrain",
    "retrain_when_due",
    "status",
    "taught_classes",
    "teach",
    "wait",
]
