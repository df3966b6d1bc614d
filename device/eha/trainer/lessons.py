"""What each emotion means and what to look for in its sample, in short and literal words."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """When somebody might feel it, and what the drawn face does."""

    meaning: str
    signs: tuple[str, ...]


LESSONS = {
    "afraid": Lesson(
        "You think that something will harm you right now.",
        ("The eyes are very wide.", "The eyebrows go up.", "The mouth opens and stretches sideways."),
    ),
    "angry": Lesson(
        "You think that somebody did something wrong or unfair.",
        ("The eyebrows pull down.", "The eyes stare.", "The lips press together."),
    ),
    "ashamed": Lesson(
        "You feel bad about something that you did.",
        ("The head hangs down.", "The eyes look down.", "The bottom lip pushes up."),
    ),
    "bored": Lesson(
        "Nothing that you like is happening.",
        ("The eyes are half closed.", "The head leans to one side.", "The eyes look away."),
    ),
    "disappointed": Lesson(
        "You hoped for something, and it did not happen.",
        ("The lips press together and turn down.", "The eyes look down.", "The head shakes slowly."),
    ),
    "disgusted": Lesson(
        "Something smells, tastes or looks very bad.",
        ("The nose wrinkles.", "The top lip goes up.", "The eyebrows pull down."),
    ),
    "excited": Lesson(
        "Something very good is going to happen soon.",
        ("The smile is big and open.", "The eyebrows go up and the eyes are wide.", "The head bounces."),
    ),
    "frustrated": Lesson(
        "You keep trying something, and it does not work.",
        ("The lips stretch and the teeth show.", "The eyebrows pull down.", "The head goes back and shakes."),
    ),
    "happy": Lesson(
        "You like what is happening.",
        ("The corners of the mouth go up.", "The cheeks go up.", "Small lines show beside the eyes."),
    ),
    "hurt": Lesson(
        "Somebody said or did something unkind to you.",
        ("The eyes get narrow.", "The eyebrows pull together and up.", "The head turns away."),
    ),
    "interested": Lesson(
        "You want to know more.",
        ("The eyebrows go up.", "There is a small smile.", "The head leans and nods slowly."),
    ),
    "joking": Lesson(
        "You say or do something to be funny.",
        ("The mouth is open and laughing.", "The eyes get narrow.", "The head goes back and leans to one side."),
    ),
    "neutral": Lesson(
        "The face is resting. A person with a resting face can still have any feeling.",
        ("The eyebrows rest.", "The mouth is closed and loose.", "The head is still."),
    ),
    "proud": Lesson(
        "You feel good about something that you did.",
        ("The chin goes up.", "There is a smile with closed lips.", "The head stays high."),
    ),
    "sad": Lesson(
        "You lost something, or something bad happened.",
        ("The eyebrows go up in the middle.", "The corners of the mouth go down.", "The lips push out a little."),
    ),
    "sneaky": Lesson(
        "You have a secret plan.",
        ("The eyes get narrow and look to the side.", "There is a smile with closed lips.", "The head goes down."),
    ),
    "surprised": Lesson(
        "Something happened that you did not expect.",
        ("The eyebrows go up high.", "The eyes are wide.", "The mouth drops open."),
    ),
    "worried": Lesson(
        "You think that something bad may happen later.",
        ("The eyebrows pull together and up.", "The lips are tight.", "The eyes move from side to side."),
    ),
}
