"""The decorator `kernel`, and bit operations on 64-bit words that numba does not offer.

Importing this module imports numba, which takes half a second: only kernels may do so.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic

from kb.core.budget import CLOCK

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _PauseWhileCompiling(event.Listener):
    def on_start(self, _: object) -> None:
        CLOCK.pause()

    def on_end(self, _: object) -> None:
        CLOCK.resume()


event.register("numba:compiler_lock", _PauseWhileCompiling())  # type: ignore[no-untyped-call]


def kernel(function: _Function) -> _Function:
    """Declare a numba kernel: compiled on first use, cached on disk, run without the GIL.

    numba renews a cached kernel only when its own file changes, though it holds copies of the
    kernels and constants that it uses. So its name on disk carries a digest of its whole package.
    """
    function.__qualname__ += "_" + _digest(Path(function.__code__.co_filename).parent)
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@cache
def _digest(package: Path) -> str:
    sources = [Path(__file__), Path(__file__).with_name("simd.py"), *sorted(package.glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def _instruction(method: str, result: Any, *constants: ir.Constant) -> Callable[[Any], Any]:
    def typing(context: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, method)(arguments[0], *constants)

        return result(numba.uint64), generate

    return cast(Callable[[Any], Any], intrinsic(typing))


_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)

popcount = _instruction("ctpop", numba.int64)
trailing_zeros = _instruction("cttz", numba.int64, _ZERO_IS_DEFINED)
_leading_zeros = _instruction("ctlz", numba.int64, _ZERO_IS_DEFINED)
reverse_bits = _instruction("bitreverse", numba.uint64)

# numba turns a sum of signed and unsigned words into a float, so masks are built from this.
ONE = np.uint64(1)


@kernel
def bit(x: int | np.integer[Any]) -> np.uint64:
    """The word in which only bit x is set."""
    return ONE << np.uint64(x)


@kernel
def highest_bit(word: np.uint64) -> int:
    """The index of the highest set bit, or -1 for 0."""
    return int(63 - _leading_zeros(word))
