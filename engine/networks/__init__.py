"""The networks as a processor runs them: in torch on a GPU, and as exported graphs on a CPU."""
