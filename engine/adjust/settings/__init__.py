"""One file for each adjustment, in its group's folder, named as it is in `Edit`, sidecars and options."""
