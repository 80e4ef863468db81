"""One file for each adjustment, named as it is in `Edit`, in sidecars and on the command line."""
