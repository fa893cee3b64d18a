import ctypes
import threading
from ctypes import byref, c_size_t, c_void_p, c_wchar_p

import com
from com import blob, compile_source, create, messages, product

SHADER = b"float4 main() : SV_Target { return VALUE; }"
SEVEN = product(compile_source(SHADER, "-T ps_6_0 -DVALUE=7"))


def test_the_older_interface_gives_the_same_bytes():
    compiler = create("Compiler", "IDxcCompiler2")
    define = (c_wchar_p * 2)("VALUE", "7")
    result = compiler.get(3, blob(SHADER), "a.hlsl", "main", "ps_6_0", *com.strings(["-Tvs_6_0"]), define, 1, None)
    assert product(result) == SEVEN
    assert b"return 7;" in product(compiler.get(4, blob(SHADER), "a.hlsl", None, 0, define, 1, None))


def test_every_encoding_of_the_source_gives_the_same_bytes():
    text = SHADER.decode()
    for contents, code_page in [
        (SHADER + b"\0", com.UTF8),
        (text.encode("utf-8-sig"), 0),
        (text.encode("utf-32-le"), com.UTF32),
        (text.encode("utf-32"), 0),
        (text.encode("utf-16"), 0),
        (text.encode("utf-16-le"), com.UTF16),
    ]:
        assert product(compile_source(contents, "-T ps_6_0 -DVALUE=7", None, code_page)) == SEVEN


def test_an_error_comes_in_the_result():
    result = compile_source(SHADER, "-T ps_6_0 a.hlsl")
    assert result.number(3) == 0x80004005 and result.get(4).bytes() == b""
    assert messages(result).startswith("a.hlsl:1:36: error: use of undeclared identifier 'VALUE'")
    result = compile_source(SHADER, "-T ps_6_0 -nonsense")
    assert result.number(3) == 0x80070057 and "-nonsense" in messages(result)


def test_success_has_empty_messages():
    text = com.output(compile_source(SHADER, "-T ps_6_0 -DVALUE=7 -spirv"), com.ERRORS).query("IDxcBlobUtf8")
    assert text.call(7, returns=c_size_t) == 0 and text.call(6, returns=ctypes.c_char_p) == b""


def test_the_handler_gets_dxcs_names_on_the_callers_thread():
    threads = set()
    files = {"./inc/a.h": b'#include "../b.h"\n', "./inc/../b.h": b"#include <c.h>\n", "/x/c.h": b"#define VALUE 7\n"}
    handler = com.Handler(files, lambda: threads.add(threading.get_ident()))
    assert product(compile_source(b'#include "inc\\a.h"\n' + SHADER, "-T ps_6_0 -I /x a.hlsl", handler)) == SEVEN
    assert handler.asked == list(files), handler.asked
    assert handler.references == 0 and threads == {threading.get_ident()}


def test_without_a_handler_no_file_is_read():
    assert "file not found" in messages(compile_source(f'#include "{__file__}"'.encode(), "-T ps_6_0"))


def test_stripped_parts_are_still_outputs():
    source = b'[RootSignature("CBV(b0)")] float4 main() : SV_Target { return 1; }'
    whole = com.parts(product(compile_source(source, "-T ps_6_0")))
    result = compile_source(source, "-T ps_6_0 -Qstrip_reflect -Qstrip_rootsignature -Frs a.rs")
    assert not {"RTS0", "STAT"} & set(com.parts(product(result)))
    assert com.output(result, com.HASH).bytes() == whole["HASH"]
    assert com.output(result, com.REFLECTION).bytes()[8:] == whole["STAT"]
    name = c_void_p()
    signature = result.get(7, com.ROOT_SIGNATURE, com.guid("IDxcBlob"), after=[byref(name)])
    assert com.parts(signature.bytes()) == {"RTS0": whole["RTS0"]}
    assert com.Object(name).call(6, returns=c_wchar_p) == "a.rs"


def test_a_container_has_a_listing():
    result = create("Compiler", "IDxcCompiler3").get(4, com.buffer(SEVEN), com.guid("IDxcResult"))
    assert "float 7.000000e+00)" in com.output(result, com.DISASSEMBLY).text()


def test_threads_share_one_compiler():
    compiler, results = create("Compiler", "IDxcCompiler3"), []

    def work():
        for _ in range(5):
            flags = com.strings(["-Tps_6_0", "-DVALUE=7"])
            results.append(product(compiler.get(3, com.buffer(SHADER), *flags, None, com.guid("IDxcResult"))))

    threading.stack_size(64 << 10)
    threads = [threading.Thread(target=work) for _ in range(8)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert results == [SEVEN] * 40


com.run(globals())
