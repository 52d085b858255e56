"""Follows the driver from frame to frame, and reports what it sees of them."""

import math

import cv2
import numpy as np

from gazeway_models.observation import HEAD_ERROR, Box, Observation
from gazeway_models.vision import catalog
from gazeway_models.vision.behaviours import BEHAVIOURS
from gazeway_models.vision.behaviours.networks import BehaviourNetworks
from gazeway_models.vision.behaviours.shot import Shot
from gazeway_models.vision.behaviours.watch import BehaviourWatch
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.crop import Square
from gazeway_models.vision.eyes.eyelids import Eyelids
from gazeway_models.vision.eyes.face_gaze import FRAMING_KEY, FaceGaze
from gazeway_models.vision.eyes.gaze import GazeEstimator, NetworkGaze, blend, iris_gaze
from gazeway_models.vision.eyes.measures import measure_eyes
from gazeway_models.vision.eyes.uncertainty import gaze_error
from gazeway_models.vision.face.finder import FaceFinder
from gazeway_models.vision.face.head import head_pose
from gazeway_models.vision.face.landmarks import DlibLandmarks, Landmarker, mesh_landmarks
from gazeway_models.vision.face.mesh import Face
from gazeway_models.vision.face.mouth import Lips, mouth_width
from gazeway_models.vision.face.posture import same_posture
from gazeway_models.vision.picture import Flipped, Picture, SkinTinted, light_of
from gazeway_models.vision.runtime import Loader, OnnxNetwork
from gazeway_models.vision.scene import why_absent
from gazeway_models.vision.seating import Seating
from gazeway_models.vision.text import TextReader

SEARCH_WIDTHS = 4.5  # of a face: the region searched for a lost driver, which suits both detectors


class Vision:
    """The loaded networks of one estimator. It keeps nothing of any picture."""

    def __init__(
        self, files: ModelFiles, load: Loader = OnnxNetwork, load_behaviours: Loader = OnnxNetwork
    ) -> None:
        cv2.setNumThreads(1)
        self.estimator = files.estimator
        self.faces = FaceFinder(files, load)
        self.text = TextReader(*map(files.path, catalog.TEXT_MODELS))
        self.eye_outline = load(files.path(catalog.EYE))
        self.gaze: GazeEstimator = iris_gaze
        self.face_gaze: FaceGaze | None = None
        if files.gaze_network:
            network = load(files.gaze_network, coarse=files.estimator == catalog.GAZE.name)
            if FRAMING_KEY in network.signature.metadata:
                self.face_gaze = FaceGaze(network)
            else:
                self.gaze = NetworkGaze(network)
        self.landmarks: Landmarker | None = mesh_landmarks if files.landmarks else None
        if files.dlib_predictor:
            self.landmarks = DlibLandmarks(files.dlib_predictor)
        self.lips = load(files.path(catalog.LIPS)) if files.yawns else None
        self.behaviours = [BEHAVIOURS[name] for name in files.behaviours]
        self.behaviour_networks = BehaviourNetworks(files.folder, load_behaviours)

    def everyone(self, picture: Picture) -> list[Box]:
        return [face.box_in(picture) for face in self.faces.everyone(picture)]


class Observer:
    """Watches one run of frames. A `careful` one takes no short cuts, at twice the cost.

    That is for a second look. `behaviours` is shown each frame that is described.
    """

    def __init__(
        self,
        vision: Vision,
        seating: Seating,
        mirrored: bool,
        careful: bool = False,
        *,
        behaviours: BehaviourWatch | None = None,
    ) -> None:
        self._behaviours = behaviours
        self._lips = Lips(vision.lips) if vision.lips else None
        self._eyelids = Eyelids(vision.eye_outline, careful)
        self._vision = vision
        # The networks are not symmetric, so they are shown a mirror image the right way round.
        self._mirrored = mirrored
        self.last: Square | None = None
        self._seated: tuple[Picture, Square] | None = None  # when the face was last in its place
        self.reseat(seating)

    def reseat(self, seating: Seating) -> None:
        self._seating = seating.flipped() if self._mirrored else seating

    def track(self, picture: Picture) -> Face | None:
        picture = Flipped(picture) if self._mirrored else picture
        face = self._follow(picture) or self._find(picture)
        self.last = face.square if face else None
        return face

    def observe(self, t: float, picture: Picture) -> Observation:
        return self.describe(t, picture, self.track(picture))

    def describe(self, t: float, picture: Picture, face: Face | None) -> Observation:
        self.show(t, picture, face)
        return self._describe(t, picture, face)

    def show(self, t: float, picture: Picture, face: Face | None) -> None:
        if self._behaviours:
            picture = Flipped(picture) if self._mirrored else picture
            self._behaviours.see(t, picture, face.square if face else None)

    def shot_of(self, t: float, picture: Picture) -> Shot | None:
        """Of a lone frame, if it shows the driver."""
        if (face := self.track(picture)) is None:
            return None
        return Shot.of(t, Flipped(picture) if self._mirrored else picture, face.square)

    def _describe(self, t: float, picture: Picture, face: Face | None) -> Observation:
        picture = Flipped(picture) if self._mirrored else picture
        if face is None:
            in_seat = same_posture(*self._seated, picture) if self._seated else None
            absence, light = why_absent(picture), light_of(picture)
            return Observation(t, eyes_seen=0, absence=absence, light=light, in_seat=in_seat)
        if self._seating.is_in_place(box := face.square.box_in(picture)):
            self._seated = picture, face.square
        if face.off_colour:
            picture = SkinTinted(picture)
        head = head_pose(face)
        eyes = measure_eyes(picture, face, head.yaw)
        seen = sum(eye.seen for eye in eyes) / 2
        gaze, error, whole = head, HEAD_ERROR, self._vision.face_gaze
        if seen:
            by_eyes = whole(picture, face) if whole else self._vision.gaze(face, eyes)
            gaze = blend(head, by_eyes, seen)
            error = gaze_error(eyes, by_eyes, iris_gaze(face, eyes), seen)
        return Observation(
            t,
            gaze=gaze,
            head=head,
            roll=-math.degrees(face.square.angle),
            eye_openness=self._eyelids.openness(t, picture, eyes),
            eyes_seen=seen,
            box=box.flipped() if self._mirrored else box,
            landmarks=self._landmarks(picture, face),
            mouth_openness=self._lips.openness(t, picture, face) if self._lips else None,
            mouth_width=mouth_width(face),
            gaze_error=error,
            light=light_of(picture),
            face_light=face.skin / 255,
        )

    def _landmarks(self, picture: Picture, face: Face) -> np.ndarray | None:
        pixels = self._vision.landmarks(picture, face) if self._vision.landmarks else None
        return None if pixels is None else pixels / picture.shape[1]

    def _follow(self, picture: Picture) -> Face | None:
        face = self.last and self._vision.faces.follow(picture, self.last)
        if face and self._seating.is_driver(face.square.box_in(picture), tracked=True):
            return face
        return None

    def _find(self, picture: Picture) -> Face | None:
        if (place := self._seating.driver) is None:
            return None
        height, width = picture.shape[:2]
        region = Square(place.x * width, place.y * height, SEARCH_WIDTHS * place.size * width)
        for face in self._vision.faces.search(picture, region):
            if self._seating.is_driver(face.square.box_in(picture), tracked=False):
                return face
        return None
