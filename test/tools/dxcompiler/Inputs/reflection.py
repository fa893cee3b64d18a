"""The expected numbers are those that DXC 1.8 reports for the same source."""

import ctypes
import struct
import threading
from ctypes import byref, c_uint32, c_uint64, c_void_p

import com
from com import blob, buffer, compile_source, create, fourcc, guid, product, status_of

SHADER, LIBRARY = "5a58797d-a72c-478d-8ba2-efc6b0efe88e", "8e349d19-54db-4a56-9dc9-119d87bdb804"
SOURCE = b"""
struct Light { float3 color; uint kind; };
cbuffer Frame : register(b1, space2) { float unused; float3x4 view; Light lights[2]; }
RWStructuredBuffer<Light> Out : register(u3);
Texture2D<uint2> Maps[] : register(t4);
[shader("compute")] [numthreads(8, 4, 1)] void main() { Out[Maps[1].Load(0).x] = lights[WaveGetLaneIndex()]; }
export float corner() { return view._11; }
[shader("vertex")] float4 vertex(float3 at : POSITION2) : SV_Position { return at.xxzz; }
"""


class Member(com.Object):
    """An object that has no IUnknown."""

    def __del__(self):
        pass


def member(owner, slot, *arguments):
    return Member(c_void_p(owner.call(slot, *arguments, returns=c_void_p)))


def description(owner, slot, layout, *arguments):
    """The fields of a description, with a text for each pointer."""
    room = ctypes.create_string_buffer(256)
    owner.do(slot, *arguments, room)
    fields = zip(layout, struct.unpack_from(layout, room), strict=True)
    return tuple(ctypes.string_at(value).decode() if kind == "P" and value else value for kind, value in fields)


def reflect(contents, interface=SHADER):
    return create("Utils", "IDxcUtils").get(13, buffer(contents), guid(interface))


RESULT = compile_source(SOURCE, "-T cs_6_0")


def test_a_shader_has_its_bindings_and_threads():
    shader = reflect(product(RESULT))
    version, _, _, buffers, bindings = description(shader, 3, "IPIII")
    assert (version, buffers, bindings) == (0x50060, 2, 3)
    assert [description(shader, 6, "PIIIIIIiII", index) for index in range(3)] == [
        ("Frame", 0, 1, 1, 1, 0, 0, 0, 2, 0),
        ("Maps", 2, 4, 0, 4, 4, 4, -1, 0, 0),
        ("Out", 6, 3, 1, 0, 6, 1, 16, 0, 0),
    ]
    height = c_uint32()
    assert (shader.call(20, None, byref(height), None), height.value) == (32, 4)
    assert shader.call(21, returns=c_uint64) == 0x4000


def test_a_constant_buffer_has_its_variables_and_their_types():
    shader = reflect(product(RESULT))
    frame = member(shader, 5, b"Frame")
    assert description(frame, 0, "PIII") == ("Frame", 0, 3, 112)
    variables = [member(frame, 1, index) for index in range(3)]
    assert [description(variable, 0, "PIII") for variable in variables] == [
        ("unused", 0, 4, 0),
        ("view", 16, 60, 0),
        ("lights", 80, 32, 2),
    ]
    view, lights = (member(variable, 1) for variable in variables[1:])
    assert description(view, 0, "IIIIIIIP") == (3, 3, 3, 4, 0, 0, 0, "float3x4")
    assert description(lights, 0, "IIIIIIIP") == (5, 0, 1, 4, 2, 2, 0, "Light")
    assert description(member(lights, 2, b"kind"), 0, "IIIIIIIP") == (0, 19, 1, 1, 0, 0, 12, "dword")


def test_what_is_not_there_fails_at_its_description():
    shader = reflect(product(RESULT))
    missing = member(member(member(shader, 5, b"None"), 1, 0), 1)
    assert status_of(lambda: description(missing, 0, "I")) == 0x80004005
    assert status_of(lambda: description(shader, 6, "I", 3)) == 0x80070057
    assert status_of(lambda: reflect(product(RESULT), LIBRARY)) == 0x80004002
    assert status_of(lambda: reflect(product(RESULT)[:200])) == 0x80070057


def test_signatures_have_their_masks():
    shader = reflect(product(compile_source(SOURCE, "-T vs_6_0 -E vertex")))
    assert description(shader, 7, "PIIIIBB", 0) == ("POSITION", 2, 0, 0, 3, 7, 5)
    assert description(shader, 8, "PIIIIBB", 0) == ("SV_POSITION", 0, 0, 1, 3, 15, 0)


def test_the_reflection_output_and_a_part_can_be_reflected():
    viewer = create("ContainerReflection", "IDxcContainerReflection")
    viewer.do(3, blob(product(RESULT)))
    apart = com.output(compile_source(SOURCE, "-T cs_6_0 -Qstrip_reflect"), com.REFLECTION).bytes()
    for shader in (viewer.get(8, viewer.number(7, fourcc("DXIL")), guid(SHADER)), reflect(apart)):
        assert description(shader, 11, "PII", b"Out") == ("Out", 6, 3)


def test_a_function_of_a_library_has_the_resources_that_it_uses():
    library = reflect(product(compile_source(SOURCE, "-T lib_6_3")), LIBRARY)
    assert description(library, 3, "PII") == (0, 0, 3)
    functions = [description(member(library, 4, index), 0, "IPIII" + "I" * 22 + "QP") for index in range(3)]
    assert [(fields[-1], fields[0], fields[3], fields[4]) for fields in functions] == [
        ("\x01?corner@@YAMXZ", 0x60063, 1, 1),
        ("main", 0x50063, 2, 3),
        ("vertex", 0x10063, 0, 0),
    ]
    assert description(member(library, 4, 0), 3, "P", 0) == ("Frame",)


def test_a_small_stack_is_enough_for_the_deepest_type():
    structs = "".join(f"struct S{depth} {{ S{depth - 1} x; }};" for depth in range(1, 250))
    source = f"struct S0 {{ float x; }}; {structs} S249 s; float4 main() : SV_Target {{ return s{'.x' * 250}; }}"
    listings = []

    def work():
        container = product(compile_source(source.encode(), "-T ps_6_0"))
        reflect(container, SHADER)
        product(create("Validator", "IDxcValidator").get(3, blob(container), 0))
        listings.append(product(create("Compiler", "IDxcCompiler3").get(4, buffer(container), guid("IDxcResult"))))

    threading.stack_size(64 << 10)
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert b"struct.S249" in listings[0]


com.run(globals())
