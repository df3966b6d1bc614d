"""What a place's settings are, and loading them."""

from eha.profile.follower import ProfileFollower
from eha.profile.library import DEFAULT_PROFILE, list_profiles, load_profile, select_profile, selected_profile
from eha.profile.schema import EmotionRule, Label, Phrase, Profile, Rule, Voice

__all__ = [
    "DEFAULT_PROFILE",
    "EmotionRule",
    "Label",
    "Phrase",
    "Profile",
    "ProfileFollower",
    "Rule",
    "Voice",
    "list_profiles",
    "load_profile",
    "select_profile",
    "selected_profile",
]
