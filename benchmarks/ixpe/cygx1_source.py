"""A source with Cyg X-1's published polarisation, as a model file that `xpobssim` loads.

claimtie never imports this file. SIMULATED_OBSID chooses the observation.
"""

import os

import numpy as np
from ixpeobssim.srcmodel.bkg import xTemplateInstrumentalBkg
from ixpeobssim.srcmodel.roi import xPointSource, xROIModel

RA, DEC = 299.5903, 35.2016
BAND_CENTRES = [2.5, 3.5, 5.0, 7.0]
PD_PERCENT, PA_DEG = {
    "01002901": ([3.5, 3.5, 4.7, 5.8], -20.7),
    "01250101": ([3.84] * 4, -25.7),
}[os.environ["SIMULATED_OBSID"]]


def flux(energy, time=None):
    return 1.3 * energy**-1.8


def degree(energy, time=None, ra=None, dec=None):
    return np.interp(energy, BAND_CENTRES, PD_PERCENT) / 100


def angle(energy, time=None, ra=None, dec=None):
    return np.full(np.shape(energy), np.radians(PA_DEG))


ROI_MODEL = xROIModel(
    RA, DEC, xPointSource("Cyg X-1", RA, DEC, flux, degree, angle), xTemplateInstrumentalBkg()
)
