"""Prints the names of a container's parts, or the bytes of the one that a second argument names."""

import struct
import sys
from pathlib import Path

data = Path(sys.argv[1]).read_bytes()
(count,) = struct.unpack_from("<I", data, 28)
parts = {}
for start in struct.unpack_from(f"<{count}I", data, 32):
    name, size = struct.unpack_from("<4sI", data, start)
    parts[name.decode()] = data[start + 8 :][:size]
print(parts[sys.argv[2]].hex() if sys.argv[2:] else " ".join(parts))
