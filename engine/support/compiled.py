"""Decorators that hand a function to numba when it is first needed.

Importing numba takes longer than opening the window, so importing a kernel must not import it.
"""

import threading
from collections.abc import Callable
from functools import cached_property, update_wrapper, wraps
from typing import Any, TypeVar, cast

from engine.support.kernel_cache import KernelCache
from engine.support.processor import teach_numba

Function = TypeVar("Function", bound=Callable[..., Any])

# With no reference counts, passing tables between inlined pieces costs nothing.
# In return a kernel cannot allocate: its caller brings every array.
_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


_unregistered: list[Callable[[], object]] = [teach_numba]  # What numba has yet to be told.
_registering = threading.Lock()


class Lazy:
    """Stands in for a compiled function, to Python and to other kernels."""

    def __init__(self, function: Callable[..., Any], from_python: bool, cached: bool) -> None:
        update_wrapper(self, function)
        self.name = f"{function.__module__}.{function.__qualname__}"
        self._function = function
        self._from_python, self._cached = from_python, cached

    @cached_property
    def dispatcher(self) -> Any:
        import numba

        numba.config.LOOP_VECTORIZE = 0  # Our loops are short: vectorising them only slows them.
        with _registering:
            while _unregistered:
                _unregistered.pop()()
        wrapper = {} if self._from_python else {"no_cpython_wrapper": True}
        dispatcher = numba.njit(**_OPTIONS, **wrapper)(self._function)
        if self._cached:
            dispatcher._cache = KernelCache(self.name)
        return dispatcher

    @property
    def signatures(self) -> list[tuple[object, ...]]:
        """The types of the arguments that it has been called with, in this process."""
        return list(self.dispatcher.signatures) if "dispatcher" in vars(self) else []

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        if not self._from_python:
            raise TypeError(f"{self._function.__name__} can only be called from a kernel")
        return self.dispatcher(*arguments)


KERNELS: list[Lazy] = []  # The engine's own, as far as their modules have been imported.


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL.

    It is cached on disk if it is the engine's own, since only then is a change noticed.
    Such a kernel is always called with the same types, and commands/precompile.py must reach it.
    """
    own = function.__module__.startswith("engine.")
    lazy = Lazy(function, from_python=True, cached=own)
    if own:
        KERNELS.append(lazy)
    return cast(Function, lazy)


def piece(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    return cast(Function, Lazy(function, from_python=False, cached=False))


def verb(method: Function) -> Function:
    """Let kernels call this method of a NamedTuple. Under @property, let them read it.

    numba looks for it on every NamedTuple, so no field of one may share its name.
    """

    def register() -> None:
        from numba import extending, types

        @wraps(method)
        def implementation(self: Any, *_arguments: Any, **_named: Any) -> Function | None:
            found = getattr(self.instance_class, method.__name__, None)
            return method if getattr(found, "fget", found) is method else None

        class_name = method.__qualname__.partition(".")[0]
        declared = getattr(method.__globals__[class_name], method.__name__)
        is_property = isinstance(declared, property)
        overload = extending.overload_attribute if is_property else extending.overload_method
        options = _OPTIONS | {"no_cpython_wrapper": True}
        overload(types.BaseNamedTuple, method.__name__, jit_options=options)(implementation)

    _unregistered.append(register)
    return method
