"""FlowLUT: a blend of eight LUTs, refined locally by a flow."""
