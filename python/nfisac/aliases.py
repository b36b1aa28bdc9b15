"""Array aliases. Each docstring gives the shape."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Real = NDArray[np.floating[Any]]
Complex = NDArray[np.complexfloating[Any, Any]]
Integers = NDArray[np.integer[Any]]
Bytes = NDArray[np.uint8]
Values = NDArray[Any]
