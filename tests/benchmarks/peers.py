"""The same jobs, for Flowlight and for Debian's darktable, RawTherapee and enfuse. Each writes JPEG at 92."""

import sys
from pathlib import Path

FLOWLIGHT = Path(sys.executable).with_name("flowlight")
AUTO_LEVELS = "[Exposure]\nAuto=true\n"
NOISE_REDUCTION = AUTO_LEVELS + "[Directional Pyramid Denoising]\nEnabled=true\nLuma=30\nChroma=15\n"


def flowlight(shoot, out):
    return [FLOWLIGHT, "export", shoot, "-o", out]


def darktable(shoot, out):
    """With no edit."""
    settings = ("--configdir", out.parent / "darktable", "--conf", "plugins/imageio/format/jpeg/quality=92")
    return ["darktable-cli", shoot, out, "--out-ext", "jpg", "--core", *settings]


def rawtherapee(shoot, out, profile=AUTO_LEVELS):
    (path := out.parent / "profile.pp3").write_text(profile)
    return ["rawtherapee-cli", "-o", out, "-p", path, "-j92", "-a", "-c", shoot]


def rawtherapee_denoising(shoot, out):
    return rawtherapee(shoot, out, NOISE_REDUCTION)


def flowlight_fusing(frames, out):
    return [FLOWLIGHT, "fuse", *frames, "-o", out / "fused.jpg"]


def flowlight_fusing_sets(frames, out):
    return [FLOWLIGHT, "fuse", "--sets", *frames, "-o", out]


def enfuse(frames, out):
    """Once for each three frames."""
    once = 'enfuse --compression=92 -o "$out/$#.jpg" "$1" "$2" "$3"'
    loop = f"out=$1; shift; while [ $# -gt 0 ]; do {once}; shift 3; done"
    return ["sh", "-ec", loop, "sh", out, *frames]
