"""What the driver holds and wears. One module for each behaviour, listed in `BEHAVIOURS`."""

from gazeway_models.vision.behaviours.belt import BELT
from gazeway_models.vision.behaviours.cigarette import CIGARETTE
from gazeway_models.vision.behaviours.phone import PHONE

BEHAVIOURS = {behaviour.name: behaviour for behaviour in (PHONE, CIGARETTE, BELT)}
