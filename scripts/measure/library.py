"""The cost of a compiler that is already loaded, through `IDxcCompiler3`."""

import contextlib
import ctypes
import time
import uuid
from ctypes import byref, c_char_p, c_int32, c_size_t, c_uint32, c_void_p, c_wchar_p
from pathlib import Path

from .shaders import Shader

COMPILER = ("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0", "228b4687-5a6a-4730-900c-9702b2203f54")
UTILITIES = ("6245d6af-66e0-48fd-80b4-4d271796748c", "4605c4cb-2019-492a-ada4-65f20bb7d67f")
RESULT = uuid.UUID("58346cda-dde7-4497-9461-6f87af5e0659").bytes_le
# The places of methods in their tables.
RELEASE, COMPILE, GET_STATUS, CREATE_DEFAULT_INCLUDE_HANDLER = 2, 3, 3, 9


class Buffer(ctypes.Structure):
    _fields_ = [("data", c_char_p), ("size", c_size_t), ("encoding", c_uint32)]


def call(instance: c_void_p, method: int, *arguments: object) -> None:
    table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
    if ctypes.CFUNCTYPE(c_int32)(table[method])(instance, *arguments) < 0:
        raise OSError(f"method {method} of the library failed")


class Library:
    def __init__(self, path: Path) -> None:
        create = ctypes.CDLL(str(path)).DxcCreateInstance
        self.compiler, utilities, self.includes = c_void_p(), c_void_p(), c_void_p()
        for identifiers, instance in ((COMPILER, self.compiler), (UTILITIES, utilities)):
            if create(*(uuid.UUID(text).bytes_le for text in identifiers), byref(instance)) < 0:
                raise OSError(f"{path} lacks the class {identifiers[0]}")
        call(utilities, CREATE_DEFAULT_INCLUDE_HANDLER, byref(self.includes))

    def milliseconds(self, shader: Shader) -> float:
        contents, words = (shader.folder / shader.file).read_bytes(), [*shader.flags, shader.file]
        source, arguments = Buffer(contents, len(contents), 0), (c_wchar_p * len(words))(*words)
        result, status = c_void_p(), c_int32()
        with contextlib.chdir(shader.folder):
            start = time.perf_counter()
            call(self.compiler, COMPILE, byref(source), arguments, len(words), self.includes, RESULT, byref(result))
            call(result, GET_STATUS, byref(status))
            call(result, RELEASE)
            elapsed = time.perf_counter() - start
        if status.value < 0:
            raise OSError(f"a library cannot compile {shader.file}")
        return 1e3 * elapsed
