"""One style: the tables, their generator and the flow."""

from collections.abc import Collection

import torch
from torch import nn

from engine.models.flowlut.bank import Bank
from engine.models.flowlut.flow import Flow
from engine.models.flowlut.generator import Generator
from engine.models.looks import current_look
from engine.models.meter.reading import METERED
from engine.models.network import TONING_LEVELS


class FlowLUT(nn.Module):
    def __init__(self, without: Collection[str] = ()) -> None:
        super().__init__()
        self.bank = Bank(with_priors="priors" not in without)
        self.generator = Generator(slim="slimming" not in without)
        self.flow = Flow()
        self.register_buffer("meter_look", torch.tensor([float(current_look())]))  # which it was taught with
        self.register_buffer("ignored", torch.zeros(len(METERED)))  # see `Style` for these two
        self.register_buffer("grey_toning", torch.zeros(TONING_LEVELS, 3))
