"""The radar: its probe, range-Doppler processing, detection and localisation."""
