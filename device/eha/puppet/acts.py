"""The eighteen emotions, each as a short scene for the drawn head.

The action units follow published prototypes (EMFACS; Cordaro et al. 2018; Keltner et al. 2019) where there is one.
The rest, and all timing, are our own drawing. Real people show each emotion in many other ways.
"""

from eha.puppet.scene import Scene
from eha.records import Face

REST_S = 0.25  # a learner sees the face change, not only where it ends
ACTED_S = 4.0


class Act:
    """How quickly the expression arrives, what moves meanwhile, and the units and angles that are held."""

    def __init__(self, onset_s: float, movement: Scene | None = None, /, **held: float) -> None:
        self.onset_s, self.movement, self.held = onset_s, movement or Scene(), held

    def scene(self) -> Scene:
        return Scene(blinks=False).still(REST_S).hold(ACTED_S, self.onset_s, **self.held).during(self.movement)

    def peak(self) -> Face:
        """The one picture that stands for the act."""
        return Scene.pose(**self.held)


def _after(seconds: float) -> Scene:
    return Scene().still(seconds)


def _blink(at_s: float, seconds: float = 0.12) -> Scene:
    return _after(at_s).hold(seconds, seconds, AU45=5)


ACTS = {
    "afraid": Act(
        0.25, _after(0.4).shake(2.2, 1.5, 5), AU01=4, AU02=2, AU04=2, AU05=4.5, AU20=3, AU25=3, AU26=1, pitch_deg=-3
    ),
    "angry": Act(0.35, AU04=4.5, AU05=2, AU07=2.5, AU09=0.6, AU17=1, AU23=3, pitch_deg=5),
    "ashamed": Act(
        0.7, AU01=2, AU04=2.8, AU15=1.1, AU17=3, AU45=2.3, gaze_x_deg=-14, gaze_y_deg=35, pitch_deg=25, yaw_deg=2
    ),
    "bored": Act(0.8, _blink(1.6, 0.35), AU15=0.7, AU45=1.7, gaze_x_deg=28, pitch_deg=-2, roll_deg=18),
    "disappointed": Act(
        0.6,
        _after(0.6).shake(2.2, 14, 0.9),
        AU01=2,
        AU04=1.2,
        AU15=2.3,
        AU17=2,
        AU23=2,
        AU45=0.7,
        gaze_y_deg=16,
        pitch_deg=7,
    ),
    "disgusted": Act(0.4, AU04=2, AU06=1, AU07=1.5, AU09=4, AU10=3, AU15=2, AU17=1, AU25=1, pitch_deg=-3, yaw_deg=6),
    "excited": Act(0.25, _after(0.3).nod(2.4, 7, 2.5), AU01=3, AU02=3.5, AU05=3, AU06=1.5, AU12=4.5, AU25=3, AU26=2),
    "frustrated": Act(
        0.35,
        _after(0.7).shake(1.6, 9, 2.5),
        AU04=3,
        AU07=2,
        AU09=1,
        AU10=1,
        AU12=0.4,
        AU20=4.8,
        AU25=4.4,
        AU26=0.2,
        gaze_y_deg=-24,
        pitch_deg=-21,
    ),
    "happy": Act(0.5, _blink(1.9), AU06=2.5, AU12=4, AU25=2.5),
    "hurt": Act(
        0.3, _blink(0.1), AU01=3.8, AU04=4.1, AU06=2.5, AU07=2.7, AU15=1.4, AU17=2.3, AU20=0.6, pitch_deg=4, yaw_deg=-28
    ),
    "interested": Act(
        0.5, _after(1).nod(1.8, 6, 1.1), AU01=2.2, AU02=2.5, AU05=1.2, AU12=1.3, pitch_deg=3, roll_deg=-9
    ),
    "joking": Act(
        0.4,
        _after(0.5).nod(2.2, 4, 3.5),
        AU01=1.3,
        AU02=1,
        AU06=3.5,
        AU07=1,
        AU12=5,
        AU25=3.5,
        AU26=3,
        pitch_deg=-19,
        roll_deg=22,
    ),
    "neutral": Act(0.4, _blink(1.2)),
    "proud": Act(0.7, _blink(1.7, 0.2), AU02=0.4, AU07=0.8, AU12=2.9, AU17=1.5, gaze_y_deg=-12, pitch_deg=-22),
    "sad": Act(0.5, _blink(1.8, 0.25), AU01=5, AU04=3, AU05=0.8, AU15=3.7, AU18=1.3, gaze_y_deg=4),
    "sneaky": Act(
        0.5,
        _after(1.3).look_away(0.5, x_deg=-52),
        AU04=1.8,
        AU07=2.2,
        AU12=2.4,
        gaze_x_deg=20,
        gaze_y_deg=4,
        pitch_deg=7,
        yaw_deg=9,
    ),
    "surprised": Act(0.2, AU01=4, AU02=4.5, AU05=3.5, AU25=3, AU26=3, pitch_deg=-3),
    "worried": Act(
        0.5,
        _after(0.7).look_away(1, x_deg=-24).look_away(1, x_deg=24).still(0.3).look_away(1, x_deg=-24),
        AU01=4.8,
        AU04=2.4,
        AU05=1.5,
        AU20=2,
        AU23=1.6,
    ),
}
