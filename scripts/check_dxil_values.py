#!/usr/bin/env python3
"""Runs the conformance suite's value cases as DXC compiles them to DXIL and hlsl-translate takes them on to SPIR-V.

    check_dxil_values.py CONFORMANCE [OPTION...]

The options go to run-exec. The cases are those that are judged for DXIL, without ray tracing. ref-dxc and
hlsl-translate must be on PATH. run-exec calls this script again as its compiler, which binds each register as the
case's pipeline says.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from offload_cases import judged_targets

RAY_TRACING = re.compile(r"RaytracingAccelerationStructure|%dxc_target_lib")
RESOURCE = re.compile(
    r"Kind: *(\w+).*?Register: *(\d+).*?Space: *(\d+).*?VulkanBinding:[\s{]*Binding: *(\d+)", re.DOTALL
)
# The flags that take values, with how many.
VULKAN_FLAGS = {r"-fvk-[btus]-shift": 2, r"-fvk-bind-register": 4, r"-fvk-bind-.*": 2, r"-fvk-.*|-fspv-.*|-spirv": 0}


def register_class(kind: str) -> str:
    if kind.startswith(("RW", "Append", "Consume")):
        return "u"
    return "b" if kind == "ConstantBuffer" else "s" if kind.startswith("Sampler") else "t"


def bindings(pipeline: str) -> list[str]:
    flags = []
    for number, resources in enumerate(pipeline.partition("DescriptorSets:")[2].split("- Resources:")[1:]):
        for found in filter(None, map(RESOURCE.search, resources.split("- Name:"))):
            kind, register, space, binding = found.groups()
            flags += ["-fvk-bind-register", f"{register_class(kind)}{register}", space, binding, str(number)]
    return flags


def compile_shader(arguments: list[str]) -> int:
    for_dxc, for_vulkan = [], []
    while arguments:
        count = next((count for name, count in VULKAN_FLAGS.items() if re.fullmatch(name, arguments[0])), None)
        taken, arguments = arguments[: 1 + (count or 0)], arguments[1 + (count or 0) :]
        if count is None:
            for_dxc += taken
        elif not re.search("shift|bind-register", taken[0]):
            for_vulkan += taken
    output, source = for_dxc[for_dxc.index("-Fo") + 1], Path(for_dxc[-1])
    pipeline = "".join(path.read_text() for path in sorted(source.parent.glob("*.yaml"))[:1])
    translate = [
        "hlsl-translate",
        "--import-dxil",
        "--export-spirv",
        *for_vulkan,
        *bindings(pipeline),
        output,
        "-o",
        output,
    ]
    return subprocess.call(["ref-dxc", *for_dxc]) or subprocess.call(translate)


def run_suite(conformance: Path, options: list[str]) -> int:
    cases = conformance / "cases/exec"
    judged = (name for name, targets in judged_targets(cases).items() if "dxil" in targets)
    names = [name for name in judged if not RAY_TRACING.search((cases / name).read_text())]
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as manifest:
        print("case\tdxil\tspirv", *(f"{name}\tjudged\tjudged" for name in names), sep="\n", file=manifest, flush=True)
        chosen = ["--cases", str(cases), "--manifest", manifest.name, "--target", "spirv"]
        return subprocess.call([conformance / "run-exec", "--cc", os.path.abspath(__file__), *chosen, *options])


def main() -> int | str | None:
    match sys.argv[1:]:
        case ["-spirv", *arguments]:
            return compile_shader(arguments)
        case [conformance, *options] if not conformance.startswith("-"):
            return run_suite(Path(conformance), options)
    return __doc__


if __name__ == "__main__":
    sys.exit(main())
