"""One style: the tables, their generator and the flow."""

from collections.abc import Collection

import torch
from torch import nn

from engine.models.flowlut.bank import Bank
from engine.models.flowlut.flow import Flow
from engine.models.flowlut.generator import Generator
from engine.models.looks import current_look
from engine.models.meter.reading import METERED


class FlowLUT(nn.Module):
    def __init__(self, without: Collection[str] = ()) -> None:
        super().__init__()
        self.bank = Bank(with_priors="priors" not in without)
        self.generator = Generator(slim="slimming" not in without)
        self.flow = Flow()
        # The look whose meter it was taught with, and for each slider a gain less 1, and an offset.
        self.register_buffer("meter_look", torch.tensor([float(current_look())]))
        self.register_buffer("meter_habit", torch.zeros(2, len(METERED)))
