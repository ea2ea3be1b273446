local_repository(
    name = "igc",
    path = "../igc",
)

load("@igc//third_party:deps.bzl", "igc_dependencies", "igc_offline_rule_sets", "local_llvm")

igc_offline_rule_sets()

local_llvm(
    name = "igc_llvm",
    path = "/usr/lib/llvm-14",
)

igc_dependencies()
