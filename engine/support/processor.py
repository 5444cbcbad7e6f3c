"""Two requests to the compiler behind numba, for which numba has no words of its own."""

from typing import Any

from engine.support.arrays import Index, Records

TO_READ, SOON, AS_DATA = 0, 3, 1  # The hints that LLVM's prefetch takes.


def prefetch(table: Records, *place: Index) -> None:
    """In a kernel: have an entry, or a row's first, brought into the cache, and carry on at once.

    A place outside the table does no harm, since nothing is read.
    """


def teach_numba() -> None:
    from llvmlite import binding, ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import lower_builtin, type_callable

    # A loop that was unrolled for any length cannot be written out once its length is known.
    binding.set_option("", "-unroll-runtime=false")

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (table, *place), kind = arguments, signature.args[0]
        place += [context.get_constant(types.uint64, 0)] * (kind.ndim - len(place))
        array = context.make_array(kind)(context, builder, table)
        entry = cgutils.get_item_pointer(context, builder, kind, array, place)
        given = [builder.bitcast(entry, cgutils.voidptr_t)]
        given += map(cgutils.int32_t, (TO_READ, SOON, AS_DATA))
        takes = ir.FunctionType(ir.VoidType(), [each.type for each in given])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", takes.args[:1], takes), given
        )
        return context.get_dummy_value()

    type_callable(prefetch)(lambda _context: lambda table, row, column=None: types.none)
    lower_builtin(prefetch, types.Array, types.VarArg(types.uint64))(emit)
