"""Runs passes over a set of shaders, with one cacheable action for each."""

load("//third_party:paths.bzl", "workspace_path")

def _compile(ctx, shader):
    stem = "%s/%s" % (ctx.label.name, workspace_path(shader).removeprefix(ctx.label.package + "/"))
    stem = stem.removesuffix("." + shader.extension)
    outputs = [ctx.actions.declare_file(stem + ".bc")]
    args = ctx.actions.args()
    args.add(shader).add("-o", outputs[0])
    args.add_all(ctx.attr.passes, format_each = "-%s")
    args.add_all(ctx.attr.flags)
    if ctx.attr.derived_constants:
        outputs.append(ctx.actions.declare_file(stem + ".cb"))
        args.add(outputs[1], format = "--cb-program=%s")
    ctx.actions.run(
        executable = ctx.executable.igc_opt,
        arguments = [args],
        inputs = [shader],
        outputs = outputs,
        mnemonic = "IgcOpt",
        progress_message = "Compiling shader %{input}",
    )
    return outputs

def _igc_shaders_impl(ctx):
    outputs = [output for shader in ctx.files.srcs for output in _compile(ctx, shader)]
    return [DefaultInfo(files = depset(outputs))]

igc_shaders = rule(
    implementation = _igc_shaders_impl,
    doc = "Turns each `PATH.ll` or `PATH.bc` into `NAME/PATH.bc`.",
    attrs = {
        "derived_constants": attr.bool(
            doc = "Whether to write GenUpdateCB's program too, as `NAME/PATH.cb`.",
        ),
        "flags": attr.string_list(doc = "Other flags of igc_opt, such as `-platformdg2`."),
        "igc_opt": attr.label(
            doc = """It is built with the target's settings, and so shares its objects with
            the driver. A build for another machine must name one that runs on this one.""",
            allow_files = True,
            cfg = "target",
            default = "//tools:igc_opt",
            executable = True,
        ),
        "passes": attr.string_list(default = ["igc-pipeline"], doc = "Names of passes, in order."),
        "srcs": attr.label_list(allow_files = [".bc", ".ll"], mandatory = True),
    },
)
