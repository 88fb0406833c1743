"""The kernels compiled: each function again, in a namespace where it calls the compiled others.

A table is passed as a bare pointer, so a call costs what it would in C.
"""

from inspect import getmembers, isfunction
from types import FunctionType
from typing import Any

from numba import types
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from kb.core.jit import kernel
from kb.misere.kernels import jobs, labels, order, play, tables

_pointer: Any = types.CPointer
_WORDS = _pointer(types.int64)


class _Inner(CPUDispatcher):
    """A kernel that only kernels call. numba would compile it again for each constant argument."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        plain = tuple(map(types.unliteral, args))
        return super().get_call_template(plain, kws)


def _cast(pointer: Any, instruction: str) -> Any:
    def typing(context: Any, source: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(arguments[0], context.get_value_type(pointer))

        return pointer(source), generate

    return intrinsic(typing)


def _compiled(*entries: str) -> list[Any]:
    modules = tables, play, order, labels, jobs
    space = {name: value for module in modules for name, value in vars(module).items()}
    options = {"nopython": True, "error_model": "numpy", "_nrt": False}
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    for module in modules:
        for name, function in getmembers(module, isfunction):
            copy = FunctionType(function.__code__, space, name)
            space[name] = kernel(copy) if name in entries else _Inner(copy, {}, options)
    space["addressed"] = _cast(_WORDS, "inttoptr")
    space["all_addressed"] = _cast(_pointer(_WORDS), "inttoptr")
    space["octets"] = _cast(_pointer(types.uint8), "bitcast")
    return [space[name] for name in entries]


run, rehash = _compiled("run", "rehash")
