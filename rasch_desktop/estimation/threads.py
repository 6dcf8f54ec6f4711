"""Matrix products on one core."""

from contextlib import AbstractContextManager

import scipy.linalg  # noqa: F401  # The controller finds only the libraries that are loaded.
from threadpoolctl import ThreadpoolController

_BLAS = ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """The products are small, and threads that wait for a busy core make them many times slower."""
    limit: AbstractContextManager[object] = _BLAS.limit(limits=1, user_api="blas")
    return limit
