import ctypes
from ctypes import byref, c_size_t, c_uint32, c_uint64, c_wchar_p

import com
from com import blob, compile_source, create, fourcc, parts, product, status_of

SHADER = product(compile_source(b"float4 Tint; float4 main() : SV_Target { return Tint; }", "-T ps_6_0"))


def root_signature(text):
    return parts(product(compile_source(f'#define RS "{text}"'.encode(), "-T rootsig_1_1 -E RS")))["RTS0"]


def test_every_interface_leads_to_one_identity():
    compiler = create("Compiler", "IDxcCompiler3")
    first, second = (face.query("IUnknown") for face in (compiler, compiler.query("IDxcCompiler2")))
    assert first._as_parameter_.value == second._as_parameter_.value
    assert status_of(lambda: compiler.query("IDxcBlob")) == 0x80004002
    assert status_of(lambda: create("IDxcBlob", "IUnknown")) == 0x80040154


def test_the_version_is_that_of_the_language():
    major, minor = c_uint32(), c_uint32()
    create("Validator", "IDxcVersionInfo").do(3, byref(major), byref(minor))
    assert (major.value, minor.value) == (1, 8)


def test_text_is_converted():
    utils = create("Utils", "IDxcUtils")
    wide = utils.get(11, blob("né𝛑".encode(), com.UTF8))
    assert (wide.call(6, returns=c_wchar_p), wide.call(7, returns=c_size_t)) == ("né𝛑", 3)
    assert utils.get(10, wide).bytes() == "né𝛑\0".encode()


def test_a_part_of_a_blob_keeps_the_whole_alive():
    utils = create("Utils", "IDxcUtils")
    assert utils.get(3, blob(b"abcdef"), 2, 3).bytes() == b"cde"
    assert status_of(lambda: utils.get(3, blob(b"abcdef"), 4, 3)) == 0x80070057


def test_a_stream_reads_and_seeks():
    stream, room, count = (
        create("Utils", "IDxcUtils").get(8, blob(b"abcdef")),
        ctypes.create_string_buffer(8),
        c_uint32(),
    )
    stream.do(5, c_uint64(4), 0, None)
    assert (stream.call(3, room, 8, byref(count)), count.value, room.value) == (1, 2, b"ef")


def test_arguments_are_built():
    define = (c_wchar_p * 4)("A", "1", "B", None)
    built = create("Utils", "IDxcUtils").get(14, "a.hlsl", "f", "ps_6_0", *com.strings(["-E", "g", "-Od"]), define, 2)
    arguments = built.call(3, returns=ctypes.POINTER(c_wchar_p))[: built.call(4)]
    assert arguments == ["a.hlsl", "-E", "f", "-T", "ps_6_0", "-Od", "-D", "A=1", "-D", "B"]


def test_a_root_signature_is_added_only_if_it_fits():
    def attach(text):
        builder = create("ContainerBuilder", "IDxcContainerBuilder")
        builder.do(3, blob(SHADER))
        builder.do(4, fourcc("RTS0"), blob(root_signature(text)))
        assert status_of(lambda: builder.do(4, fourcc("RTS0"), blob(b"1234"))) == 0x80AA0011
        assert status_of(lambda: builder.do(5, fourcc("DXIL"))) == 0x80070057
        return builder.get(6)

    assert parts(product(attach("CBV(b0)")))["RTS0"] == root_signature("CBV(b0)")
    assert attach("CBV(b1)").number(3) != 0


def test_the_validator_signs_and_refuses():
    validator, unsigned = create("Validator", "IDxcValidator"), SHADER[:4] + bytes(16) + SHADER[20:]
    assert product(validator.get(3, blob(unsigned), 0)) == SHADER
    in_place = blob(unsigned)
    validator.get(3, in_place, 1)
    assert in_place.bytes() == SHADER
    for broken in (SHADER[:-8], SHADER.replace(b"PSV0", b"PSV9"), SHADER.replace(b"BC\xc0\xde", b"BC\xc0\xdf")):
        result = validator.get(3, blob(broken), 0)
        assert result.number(3) != 0 and "error: " in com.messages(result)


def test_the_linker_takes_libraries_and_units():
    linker = create("Linker", "IDxcLinker")
    main = b'float4 tint(); [shader("pixel")] float4 main() : SV_Target { return tint(); }'
    linker.do(3, c_wchar_p("main"), blob(product(compile_source(main, "-T lib_6_3"))))
    unit = product(compile_source(b"export float4 tint() { return 1; }", "--emit-module"))
    linker.do(3, c_wchar_p("tint"), blob(unit))
    assert status_of(lambda: linker.do(3, c_wchar_p("tint"), blob(unit))) == 0x80070057

    def link(*names):
        return linker.get(4, c_wchar_p("main"), c_wchar_p("ps_6_0"), *com.strings(names), None, 0)

    assert "PSV0" in parts(link("main", "tint").get(4).bytes())
    assert "'tint' is called in 'main'" in com.messages(link("main"))
    assert "no library is registered as 'other'" in com.messages(link("other"))


def test_null_pointers_are_refused():
    compiler = create("Compiler", "IDxcCompiler3")
    assert status_of(lambda: compiler.get(3, None, None, 0, None, com.guid("IDxcResult"))) == 0x80070057
    assert compiler.call(3, com.buffer(b""), None, 0, None, com.guid("IDxcResult"), None) != 0


com.run(globals())
