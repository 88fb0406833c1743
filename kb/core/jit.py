"""The decorator `kernel`, and bit operations on 64-bit words that numba does not offer.

Importing this module imports numba, which takes half a second: only kernels may do so.
"""

import hashlib
import os
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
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
    compile_ = partial(numba.njit, nogil=True, error_model="numpy")
    try:
        return cast(_Function, compile_(cache=True)(function))
    except RuntimeError:  # numba can write neither beside the source nor in the home folder.
        numba.config.CACHE_DIR = _private_cache()  # type: ignore[attr-defined]
        return cast(_Function, compile_(cache=bool(_private_cache()))(function))


@cache
def _private_cache() -> str:
    """A temporary folder for this user's kernels, or an empty text if there can be none.

    numba runs what it finds there, so nobody else may own it or write to it.
    """
    if sys.platform != "win32":
        with suppress(OSError):
            folder = Path(tempfile.gettempdir(), f"cgtkb-kernels-{os.getuid()}")
            folder.mkdir(mode=0o700, exist_ok=True)
            status = folder.lstat()
            if (status.st_uid, status.st_mode) == (os.getuid(), stat.S_IFDIR | 0o700):
                return str(folder)
    return ""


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
