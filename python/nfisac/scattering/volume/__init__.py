"""The volume integral equation, for dielectric bodies up to a few wavelengths across."""
