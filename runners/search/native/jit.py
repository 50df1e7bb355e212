"""All contact with llvmlite: compiles a kernel for this machine, or loads it from the cache."""

import ctypes
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from . import cache as disk
from .records import Array, Record

# The loops are short and wait on memory. LLVM's standard pipeline takes several times as long, and gains little.
_PASSES = (
    "sroa",
    "always_inliner",
    "global_dead_code_eliminate",
    "simplify_cfg",
    "new_gvn",
    "instruction_combine",
    "simplify_cfg",
)


@cache
def source_key() -> bytes:
    """Changes whenever a kernel or the translator does."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.with_name("kernels").glob("*.py")])
    return disk.key_of(*(file.read_bytes() for file in files)).encode()


@cache
def compiled(kernel: Callable[..., Any], width: int, effort: int) -> Callable[..., int]:
    """The kernel, for states of `width` words, optimised with an effort from 0 to 3. It runs without Python's lock."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu, features, opt=effort, jit=True
    )
    recipe = kernel.__module__, kernel.__name__, width, effort, llvmlite.__version__, machine.triple, cpu, features
    key = disk.key_of(source_key(), repr(recipe).encode())
    code: bytes | memoryview | None = disk.fetch(key)
    if code is None:
        code = _object_code(kernel, width, effort, machine)
        disk.keep(key, code)

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(bytes(code)))
    engine.finalize_object()
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * kernel.__code__.co_argcount)
    function = signature(engine.get_function_address("entry"))

    def call(*arguments: int | Array | Record, keep_alive: object = engine) -> int:
        return int(function(*(one if isinstance(one, int) else one.address for one in arguments)))

    return call


def _object_code(kernel: Callable[..., Any], width: int, effort: int, machine: Any) -> bytes:
    from .translate import translate

    module = llvm.parse_assembly(translate(kernel, width))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_new_module_pass_manager()
    for name in _PASSES if effort else ():
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=effort)))
    return bytes(machine.emit_object(module))
