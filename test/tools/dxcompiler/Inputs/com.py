"""A client of libdxcompiler that knows only DXC's binary interface: identifiers and the slots of methods."""

import ctypes
import sys
import uuid
from ctypes import POINTER, byref, c_size_t, c_uint32, c_void_p, c_wchar_p

library = ctypes.CDLL(sys.argv[1])

UTF8, UTF16, UTF32 = 65001, 1200, 12000
OBJECT, ERRORS, PDB, HASH, DISASSEMBLY, HLSL, TEXT, REFLECTION, ROOT_SIGNATURE = range(1, 10)

IDENTIFIERS = {
    "Compiler": "73e22d93-e6ce-47f3-b5bf-f0664f39c1b0",
    "Utils": "6245d6af-66e0-48fd-80b4-4d271796748c",
    "Validator": "8ca3e215-f728-4cf3-8cdd-88af917587a1",
    "ContainerReflection": "b9f54489-55b8-400c-ba3a-1675e4728b91",
    "ContainerBuilder": "94134294-411f-4574-b4d0-8741e25240d2",
    "PdbUtils": "54621dfb-f2ce-457e-ae8c-ec355faeec7c",
    "Linker": "ef6a8087-b0ea-4d56-9e45-d07e1a8b7806",
    "IUnknown": "00000000-0000-0000-c000-000000000046",
    "IDxcBlob": "8ba5fb08-5195-40e2-ac58-0d989c3a0102",
    "IDxcBlobUtf8": "3da636c9-ba71-4024-a301-30cbf125305b",
    "IDxcBlobWide": "a3f84eab-0faa-497e-a39c-ee6ed60b2d84",
    "IDxcCompiler2": "a005a9d9-b8bb-4594-b5c9-0e633bec4d37",
    "IDxcCompiler3": "228b4687-5a6a-4730-900c-9702b2203f54",
    "IDxcContainerBuilder": "334b1f50-2292-4b35-99a1-25588d8c17fe",
    "IDxcContainerReflection": "d2c21b26-8350-4bdc-976a-331ce6f4c54c",
    "IDxcLibrary": "e5204dc7-d18c-4c3c-bdfb-851673980fe7",
    "IDxcPdbUtils": "e6c9647e-9d6a-4c3b-b94c-524b5a6c343d",
    "IDxcPdbUtils2": "4315d938-f369-4f93-95a2-252017cc3807",
    "IDxcLinker": "f1b5be2a-62dd-4327-a1c2-42ac1e1e78e6",
    "IDxcResult": "58346cda-dde7-4497-9461-6f87af5e0659",
    "IDxcUtils": "4605c4cb-2019-492a-ada4-65f20bb7d67f",
    "IDxcValidator": "a6e82bd2-1fd7-4826-9811-2857e797f49a",
    "IDxcVersionInfo": "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e",
}


def guid(name):
    return uuid.UUID(IDENTIFIERS.get(name, name)).bytes_le


class Failed(Exception):
    def __init__(self, status):
        self.status = status


def status_of(action):
    try:
        action()
    except Failed as failure:
        return failure.status
    return 0


class Object:
    def __init__(self, pointer):
        self._as_parameter_ = pointer

    def __del__(self):
        self.call(2)

    def call(self, slot, *arguments, returns=c_uint32):
        table = ctypes.cast(self._as_parameter_, POINTER(POINTER(c_void_p)))[0]
        method = ctypes.CFUNCTYPE(returns)(table[slot])
        method.argtypes = None
        return method(self, *arguments)

    def do(self, slot, *arguments):
        if status := self.call(slot, *arguments):
            raise Failed(status)

    def get(self, slot, *arguments, after=()):
        """Calls a method whose next parameter receives an object."""
        result = c_void_p()
        self.do(slot, *arguments, byref(result), *after)
        return Object(result) if result else None

    def number(self, slot, *arguments):
        result = c_uint32()
        self.do(slot, *arguments, byref(result))
        return result.value

    def query(self, interface):
        return self.get(0, guid(interface))

    def bytes(self):
        return ctypes.string_at(self.call(3, returns=c_void_p), self.call(4, returns=c_size_t))

    def text(self):
        return self.bytes().rstrip(b"\0").decode()


def create(name, interface):
    result = c_void_p()
    if status := library.DxcCreateInstance(guid(name), guid(interface), byref(result)):
        raise Failed(status % 2**32)
    return Object(result)


class Buffer(ctypes.Structure):
    _fields_ = [("start", ctypes.c_char_p), ("size", c_size_t), ("code_page", c_uint32)]


def buffer(contents, code_page=0):
    return byref(Buffer(contents, len(contents), code_page))


def strings(items):
    return (c_wchar_p * len(items))(*items), len(items)


def blob(contents, code_page=0):
    return create("Utils", "IDxcUtils").get(6, contents, len(contents), code_page)


def fourcc(name):
    return int.from_bytes(name.encode(), "little")


class Handler:
    """An include handler that serves a table of names, and records its use."""

    def __init__(self, files, on_load=lambda: None):
        self.asked, self.references = [], 0

        def count(change):
            self.references += change
            return self.references

        def load(_, name, result):
            self.asked.append(name)
            on_load()
            if name not in files:
                return 0x80070002
            source = blob(files[name])
            source.call(1)
            result[0] = source._as_parameter_
            return 0

        self.methods = [
            ctypes.CFUNCTYPE(c_uint32)(lambda: 0x80004002),
            ctypes.CFUNCTYPE(c_uint32)(lambda: count(1)),
            ctypes.CFUNCTYPE(c_uint32)(lambda: count(-1)),
            ctypes.CFUNCTYPE(c_uint32, c_void_p, c_wchar_p, POINTER(c_void_p))(load),
        ]
        self.table = (c_void_p * 4)(*[ctypes.cast(method, c_void_p) for method in self.methods])
        self._as_parameter_ = ctypes.pointer(ctypes.pointer(self.table))


def compile_source(source, flags, handler=None, code_page=0):
    compiler = create("Compiler", "IDxcCompiler3")
    return compiler.get(3, buffer(source, code_page), *strings(flags.split()), handler, guid("IDxcResult"))


def output(result, kind):
    return result.get(7, kind, guid("IDxcBlob"), after=[None])


def messages(result):
    return result.get(5).text()


def product(result):
    assert result.number(3) == 0, messages(result)
    return result.get(4).bytes()


def parts(container):
    viewer = create("ContainerReflection", "IDxcContainerReflection")
    viewer.do(3, blob(container))
    names = [viewer.number(5, index).to_bytes(4, "little").decode() for index in range(viewer.number(4))]
    return {name: viewer.get(6, index).bytes() for index, name in enumerate(names)}


def run(tests):
    """Runs the functions whose names begin with test_, or only those that the arguments name."""
    for name, test in list(tests.items()):
        if name.startswith("test_") and name in (sys.argv[2:] or [name]):
            test()
