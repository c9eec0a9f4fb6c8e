"""Measures the IXPE tools against ixpeobssim, real spectra and a simulation of Cyg X-1."""
