"""Advice → sound."""

from eha.speech.player import Player, has_sound_card
from eha.speech.repertoire import prerender
from eha.speech.wav import WavWriter

__all__ = ["Player", "WavWriter", "has_sound_card", "prerender"]
