"""Reading → Advice: the rules."""

from eha.advice.advisor import Advisor, Decision
from eha.advice.holds import Hold

__all__ = ["Advisor", "Decision", "Hold"]
