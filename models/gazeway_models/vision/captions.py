"""What a driver's raised hand may be doing, in the words that SigLIP compares a picture with."""

import hashlib

WITH_A_PHONE = (
    "talking on a cell phone",
    "holding a cell phone",
    "holding a smartphone to the ear",
    "texting on a smartphone",
)
# They compete with those, so none is what a caller plainly does too, such as wearing a seat belt.
WITHOUT = (
    "drinking from a cup",
    "drinking from a bottle",
    "eating",
    "smoking a cigarette",
    "yawning with a hand over the mouth",
    "with a hand in the hair",
    "touching the face",
    "scratching an ear",
    "resting the head on a hand",
    "adjusting glasses",
    "waving an empty hand",
    "holding a steering wheel",
    "behind a phone in a dashboard mount",
    "sitting in a car",
)
# Each act is put in several ways, whose mean depends less on the wording.
CAPTIONS = tuple(
    (f"a photo of a person {act}", f"a driver {act}") for act in (*WITH_A_PHONE, *WITHOUT)
)
FINGERPRINT = hashlib.sha256(repr(CAPTIONS).encode()).hexdigest()[:8]
