"""Reading PDBs. DXC's own library passes these tests too."""

from ctypes import byref, c_bool, c_wchar_p

import com
from com import Handler, blob, compile_source, create, output, parts, product, status_of

MAIN = b'#include "tint.hlsli"\nfloat4 paint() : SV_Target { return TINT * SCALE; }'
INCLUDED = b"#define TINT 0.5"


def compiled(flags):
    handler = Handler({"./tint.hlsli": INCLUDED})
    return compile_source(MAIN, f"main.hlsl -T ps_6_0 -E paint -D SCALE=2 -Zpr {flags}", handler)


def loaded(contents, interface="IDxcPdbUtils2"):
    reader = create("PdbUtils", interface)
    reader.do(3, blob(contents))
    return reader


def wide(text):
    return text.bytes().decode("utf-32").rstrip("\0")


def texts(reader, count, get):
    return [wide(reader.get(get, index)) for index in range(reader.number(count))]


def check(contents, container, is_full):
    reader = loaded(contents)
    assert texts(reader, 4, 6) == ["./main.hlsl", "./tint.hlsli"]
    assert [reader.get(5, index).bytes() for index in range(2)] == [MAIN + b"\0", INCLUDED + b"\0"]
    assert "-Zpr" in texts(reader, 9, 10)
    assert texts(reader, 15, 16) == ["SCALE=2"]
    assert [wide(reader.get(slot)) for slot in (17, 18, 19)] == ["ps_6_0", "paint", "./main.hlsl"]
    assert reader.get(20).bytes() == parts(container)["HASH"]
    assert wide(reader.get(21)) == parts(container)["HASH"][4:].hex() + ".pdb"
    assert reader.call(26, returns=c_bool) == is_full


def test_a_pdb_says_what_was_compiled():
    for flags in ("-Zi", "-Zs", "-Zi -Qsource_in_debug_module"):
        result = compiled(flags)
        check(output(result, com.PDB).bytes(), product(result), is_full=flags != "-Zs")


def test_so_does_a_container_that_embeds_it():
    container = product(compiled("-Zi -Qembed_debug"))
    check(container, container, is_full=True)


def test_the_recorded_arguments_give_the_same_shader():
    result = compiled("-Zs")
    arguments = texts(loaded(output(result, com.PDB).bytes()), 11, 12)
    again = compile_source(MAIN, " ".join(["main.hlsl", *arguments]), Handler({"./tint.hlsli": INCLUDED}))
    assert product(again) == product(result)


def test_the_older_interface_gives_plain_strings():
    name = c_wchar_p()
    loaded(output(compiled("-Zs"), com.PDB).bytes(), "IDxcPdbUtils").do(16, byref(name))
    assert name.value == "paint"


def test_what_is_no_pdb_is_refused():
    assert status_of(lambda: loaded(b"neither a PDB nor a container"))


com.run(globals())
