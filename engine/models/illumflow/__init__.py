"""IllumFlow: decomposition (TDN), the flow of light (CRFI) and the denoiser (CRFR)."""
