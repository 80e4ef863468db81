"""The render's operations on tensors, for networks and losses that render as they go."""

import torch

from engine.core.ops import ops_for

TORCH = ops_for(torch.empty(0))
