"""C++ rules that carry the project's compiler settings into any workspace."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_COPTS = ["-std=c++17"]

def igc_library(name, copts = [], **kwargs):
    """A static library. It links no libLLVM: the final binary picks the one."""
    cc_library(
        name = name,
        copts = _COPTS + ["-fno-exceptions"] + copts,
        linkstatic = True,
        **kwargs
    )

def igc_binary(name, copts = [], **kwargs):
    """A tool or a plugin."""
    cc_binary(name = name, copts = _COPTS + copts, **kwargs)

def igc_test(name, deps, size = "medium", copts = [], **kwargs):
    """A GoogleTest binary."""
    cc_test(
        name = name,
        size = size,
        copts = _COPTS + copts,
        deps = deps + ["@com_google_googletest//:gtest_main"],
        **kwargs
    )
