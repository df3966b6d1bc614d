"""The expression trainer: lessons, coaching on an attempt, the guessing game, and what the learner keeps.

Only `measure`, which runs as a process of its own, imports OpenCV.
"""
