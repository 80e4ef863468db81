"""One style: the tables, their generator and the flow."""

from collections.abc import Collection

from torch import nn

from engine.models.flowlut.bank import Bank
from engine.models.flowlut.flow import Flow
from engine.models.flowlut.generator import Generator


class FlowLUT(nn.Module):
    def __init__(self, without: Collection[str] = ()) -> None:
        super().__init__()
        self.bank = Bank(with_priors="priors" not in without)
        self.generator = Generator(slim="slimming" not in without)
        self.flow = Flow()
