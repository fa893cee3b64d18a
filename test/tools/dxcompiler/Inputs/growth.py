"""growth.py LIBRARY COUNT: checks that COUNT compilations leave no memory allocated. Turn glibc's tcache off."""

import ctypes
import sys

import com


class Statistics(ctypes.Structure):
    _fields_ = [("fields", ctypes.c_size_t * 10)]


def allocated():
    statistics = ctypes.CDLL(None).mallinfo2
    statistics.restype = Statistics
    fields = statistics().fields
    return fields[4] + fields[7]


def work(numbers):
    handler = com.Handler({"./a.h": b"Texture2D Picture; SamplerState Filter;"})
    for number in numbers:
        value = "missing" if number % 5 == 0 else number
        body = f"return Picture.Sample(Filter, at) * {value};"
        source = f'#include "a.h"\nfloat4 f{number}(float2 at : A) : SV_Target {{ {body} }}'
        flags = f"-T ps_6_0 -E f{number}" + " -spirv" * (number % 2) + " -Zi" * (number % 3 == 0)
        result = com.compile_source(source.encode(), flags, handler)
        assert (result.number(3) == 0) == (value == number), com.messages(result)
        handler.asked.clear()


count = int(sys.argv[2])
work(range(60))
before = allocated()
work(range(60, 60 + count))
growth = allocated() - before
print(f"{growth} bytes after {count} compilations")
assert growth < 4 << 10
