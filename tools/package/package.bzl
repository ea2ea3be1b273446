"""Packs the library and the tools for a build that is not Bazel's."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@igc_llvm//:settings.bzl", "LLVM_COPTS")
load("//third_party:paths.bzl", "workspace_path")
load("//third_party:public_headers.bzl", "PublicHeadersInfo", "public_headers")

def _header_list_impl(ctx):
    paths = [workspace_path(header) for header in ctx.attr.library[PublicHeadersInfo].headers.to_list()]
    output = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(output, "".join([path + "\n" for path in sorted(paths)]))
    return [DefaultInfo(files = depset([output]))]

header_list = rule(
    implementation = _header_list_impl,
    doc = "Lists the public headers of a library, one on each line.",
    attrs = {"library": attr.label(aspects = [public_headers], mandatory = True)},
)

def _list_libraries(target):
    inputs = target[CcInfo].linking_context.linker_inputs.to_list()
    return [library for input in inputs for library in input.libraries]

def _static_library_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    objects = [
        object
        for library in _list_libraries(ctx.attr.library)
        for object in library.pic_objects or library.objects
    ]
    output = ctx.actions.declare_file("lib%s.a" % ctx.label.name)
    ctx.actions.run(
        executable = toolchain.ar_executable,
        # `q` keeps two objects of one name, and `D` leaves out their dates.
        arguments = [ctx.actions.args().add("qcsD", output).add_all(objects)],
        inputs = depset(objects, transitive = [toolchain.all_files]),
        outputs = [output],
        mnemonic = "CppArchive",
    )
    return [DefaultInfo(files = depset([output]))]

static_library = rule(
    implementation = _static_library_impl,
    doc = "Puts the objects of a library and of all that it needs into `libNAME.a`.",
    attrs = {"library": attr.label(mandatory = True, providers = [CcInfo])},
    toolchains = use_cpp_toolchain(),
)

def _write_cmake_package(ctx):
    llvm = ctx.attr._llvm[CcInfo].compilation_context
    [config] = [header for header in llvm.headers.to_list() if header.basename == "llvm-config.h"]
    flags = LLVM_COPTS + ["-D" + define for define in llvm.defines.to_list()]
    output = ctx.actions.declare_file(ctx.label.name + "/IGCConfig.cmake")
    ctx.actions.run_shell(
        command = """
            major=$(sed -n 's/^#define LLVM_VERSION_MAJOR //p' "$1")
            sed -e "s/@LLVM_MAJOR@/$major/" -e "s/@LLVM_FLAGS@/$2/" "$3" >"$4"
        """,
        arguments = [config.path, ";".join(flags), ctx.file._cmake.path, output.path],
        inputs = [config, ctx.file._cmake],
        outputs = [output],
    )
    return output

def _list_shared_libraries(tool):
    return [file for file in tool[DefaultInfo].default_runfiles.files.to_list() if "_solib_" in file.path]

def _archive_impl(ctx):
    contents = {"lib/cmake/IGC/IGCConfig.cmake": _write_cmake_package(ctx)}
    for header in ctx.attr.headers_of[PublicHeadersInfo].headers.to_list():
        contents["include/igc/" + workspace_path(header)] = header
    for directory, files in [
        ("bin", [tool[DefaultInfo].files_to_run.executable for tool in ctx.attr.tools]),
        ("lib", ctx.files.libraries),
        ("lib/igc", [file for tool in ctx.attr.tools for file in _list_shared_libraries(tool)]),
        ("share/igc", ctx.files.data),
    ]:
        contents.update({directory + "/" + file.basename: file for file in files})

    output = ctx.actions.declare_file("igc.tar.gz")
    args = ctx.actions.args().add(output)
    for path, file in contents.items():
        args.add(file).add(path)
    ctx.actions.run(
        executable = ctx.executable._pack,
        arguments = [args],
        inputs = contents.values(),
        outputs = [output],
        mnemonic = "IgcPack",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

archive = rule(
    implementation = _archive_impl,
    doc = "Writes igc.tar.gz, which works wherever it is unpacked.",
    attrs = {
        "data": attr.label_list(allow_files = True),
        "headers_of": attr.label(aspects = [public_headers], mandatory = True),
        "libraries": attr.label_list(allow_files = True),
        "tools": attr.label_list(doc = "Each brings the shared libraries that it loads."),
        "_cmake": attr.label(allow_single_file = True, default = ":IGCConfig.cmake.in"),
        "_llvm": attr.label(default = "//third_party/llvm:headers"),
        "_pack": attr.label(allow_single_file = True, cfg = "exec", default = ":pack.sh", executable = True),
    },
)
