import pytest
from hypothesis import settings

from nfisac import _kernels

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(params=_kernels.simd_targets())
def each_simd_target(request):
    _kernels.hold_simd_target(request.param)
    yield request.param
    _kernels.hold_simd_target("")
