"""Speed, measured beside other simulators in the same run."""
