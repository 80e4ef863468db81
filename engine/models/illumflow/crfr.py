"""CRFR: a one-step rectified flow from noisy reflectance to clean."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.models.network import STRIDE
from engine.models.precision import fast_precision


def local_level(picture: Tensor) -> Tensor:
    """A smooth illumination, (B, 1, H, W), that a tile can work out without seeing the whole photo."""
    means = torch.eye(3, device=picture.device)[..., None, None].expand(3, 3, STRIDE, STRIDE) / STRIDE**2
    coarse = F.conv2d(picture, means, stride=STRIDE)  # several times quicker than pooling, on a CPU
    coarse = coarse.amax(1, keepdim=True).clamp_min(0)
    coarse = F.avg_pool2d(coarse, 3, 1, 1, count_include_pad=False)
    return F.interpolate(coarse, scale_factor=STRIDE, mode="bilinear") + 0.03


def _conv(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, padding=1)


class CRFR(nn.Module):
    """A three-level U-Net that starts at half size, so that 24 MP takes seconds on a CPU.

    The `quick` one does half the work, which is enough for a photo that needs little brightening.
    """

    def __init__(self, quick: bool = False) -> None:
        super().__init__()
        fine, middle, coarse = (24, 32, 48) if quick else (32, 48, 64)
        self.stem = _conv(16, fine)
        self.time = nn.Linear(2, middle, bias=False)
        self.encode_fine, self.decode_fine = None if quick else _conv(fine, fine), _conv(fine, fine)
        self.encode_middle, self.decode_middle = _conv(middle, middle), _conv(middle, middle)
        self.core = nn.Sequential(_conv(coarse, coarse), nn.ReLU(), _conv(coarse, coarse))
        # Blotches of colour are far wider than the grain.
        self.far = nn.Conv2d(coarse, coarse, 3, padding=3, dilation=3) if quick else None
        self.to_middle, self.to_coarse = nn.Conv2d(fine, middle, 2, 2), nn.Conv2d(middle, coarse, 2, 2)
        self.from_coarse = nn.ConvTranspose2d(coarse, middle, 2, 2)
        self.from_middle = nn.ConvTranspose2d(middle, fine, 2, 2)
        self.head = _conv(fine, 12)

    def forward(self, picture: Tensor, t: Tensor, d: Tensor) -> Tensor:
        """The velocity of R = picture / L at time t for a step of d, times L again: (B, 3, H, W)."""
        level = local_level(picture)
        # The level goes in too: how dark a place is says how much noise and rounding to expect.
        x = torch.cat([4 * (picture / level - 0.7), 0.5 * level.log() + 0.7], 1)
        with fast_precision(picture.device):
            velocity = self._unet(x, torch.stack([t, d], 1))
        return F.pixel_shuffle(velocity, 2) * (0.25 * level)

    def _unet(self, x: Tensor, times: Tensor) -> Tensor:
        # The stem works on 2x2 cells. Spreading its weights over them saves gathering the picture into them.
        x = x.contiguous(memory_format=torch.channels_last)
        x = F.conv2d(x, F.pixel_shuffle(self.stem.weight, 2), self.stem.bias, stride=2, padding=2)
        fine = x + self.encode_fine(x.relu()) if self.encode_fine else x
        x = self.to_middle(fine) + self.time(times)[..., None, None]
        middle = x + self.encode_middle(x.relu())
        x = self.to_coarse(middle.relu())
        x = x + self.core(x.relu())
        x = middle + self.from_coarse(x + self.far(x.relu()) if self.far else x)
        x = x + self.decode_middle(x.relu())
        x = self.from_middle(x.relu())
        decoded = self.decode_fine((fine + x).relu())
        # With no fine encoder those features are linear, and a share of each is a Wiener filter.
        return self.head(decoded if self.encode_fine else x + fine * decoded.sigmoid())

    def noise(self, picture: Tensor) -> Tensor:
        """What to subtract from the picture to clean it."""
        start = picture.new_zeros(picture.shape[0])
        return -self(picture, start, start)
