"""Popov's network and those that the paper compares it with. The layers are our own choice."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeway_models.training.network.augment import GREY
from gazeway_models.training.network.recipe import EYE_SIZE, Recipe

UNIT = 30.0  # degrees to one unit of the last layer
# The fixed part of the 96-pixel face that a small-scale branch reads: rows, and columns each side.
EYE_ROWS, LEFT_COLUMNS, RIGHT_COLUMNS = slice(16, 48), slice(16, 48), slice(48, 80)


class GazeNet(nn.Module):
    """Takes crops of 0 to 255, in BGR or already grey, and gives yaw and pitch in degrees."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self._recipe, self.framing = recipe, recipe.framing
        channels, size = 3 if recipe.colour else 1, recipe.framing.face_size
        self.small: nn.Module | None = None
        if recipe.architecture == "plain":
            # One path from full resolution, with about as many weights as the three.
            self.large = _branch(channels, size, [(16, 2), (32, 2), (48, 2), (64, 2), (64, 2)], 192)
            features = 192
        else:
            self.large = _branch(channels, size // 2, [(16, 2), (32, 2), (48, 2), (64, 2)], 64)
            self.small = _branch(channels, EYE_SIZE, [(16, 2), (32, 1), (48, 2), (64, 2)], 64)
            features = 3 * 64
        self.head = nn.Sequential(nn.Linear(features, 128), nn.ReLU())
        self.last = nn.Linear(128, 3 if recipe.target == "vector" else 2)

    def forward(self, *crops: Tensor) -> Tensor:
        answer = self._answer(*crops)
        if self._recipe.target == "angles":
            return UNIT * answer
        left, up, forward = answer.unbind(1)
        level = (left * left + forward * forward).sqrt()
        radians = torch.stack([torch.atan2(left, forward), torch.atan2(up, level)], 1)
        return radians * (180 / torch.pi)

    def loss(self, crops: list[Tensor], degrees: Tensor) -> Tensor:
        answer = self._answer(*crops)
        if self._recipe.target == "angles":
            return functional.mse_loss(answer, degrees / UNIT)
        yaw, pitch = degrees.deg2rad().unbind(1)
        vector = torch.stack([yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos()], 1)
        return 1 - functional.cosine_similarity(answer, vector).mean()

    def _answer(self, *crops: Tensor) -> Tensor:
        if not self._recipe.colour and crops[0].shape[1] == 3:
            shares = crops[0].new_tensor(GREY).view(1, 3, 1, 1)
            crops = tuple((crop * shares).sum(1, keepdim=True) for crop in crops)
        face, *eyes = crops
        if self.small is None:
            features = [self.large(_standard(face))]
        else:
            left, right = eyes or (face[:, :, EYE_ROWS, c] for c in (LEFT_COLUMNS, RIGHT_COLUMNS))
            # One eye is the other's mirror image, so the two branches share their weights.
            features = [
                self.large(_standard(functional.avg_pool2d(face, 2))),
                self.small(_standard(left)),
                self.small(_standard(right.flip(3))),
            ]
        hidden = self.head(torch.cat(features, 1))
        with torch.autocast(hidden.device.type, enabled=False):  # 16 bits would round the angles
            answer: Tensor = self.last(hidden.float())
        if self._recipe.target == "vector":
            return answer + answer.new_tensor([0, 0, 1])  # start by looking into the camera
        return answer


def _standard(crop: Tensor) -> Tensor:
    """Free of exposure. The floor keeps a covered eye's noise from growing into a picture."""
    centred = crop - crop.mean((1, 2, 3), keepdim=True)
    spread = (centred * centred).mean((1, 2, 3), keepdim=True).sqrt()
    return centred / (spread + 4)


def _branch(channels: int, size: int, steps: list[tuple[int, int]], features: int) -> nn.Module:
    """`steps` are each convolution's channels and stride."""
    layers: list[nn.Module] = []
    for width, stride in steps:
        kernel = 3 if layers else 5
        convolution = nn.Conv2d(channels, width, kernel, stride, kernel // 2, bias=False)
        layers += [convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True)]
        channels, size = width, size // stride
    # No pooling at the end: where a feature lies is the very thing to be measured.
    return nn.Sequential(
        *layers, nn.Flatten(), nn.Linear(channels * size * size, features), nn.ReLU()
    )
