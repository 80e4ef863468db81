"""Training the automatic edit: the meter, and then FlowLUT on what the meter hands it."""
