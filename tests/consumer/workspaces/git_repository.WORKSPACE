load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")

git_repository(
    name = "igc",
    commit = "COMMIT",
    remote = "REMOTE",
)

load("@igc//third_party:deps.bzl", "igc_dependencies", "igc_offline_rule_sets", "igc_register_toolchains")

igc_offline_rule_sets()

igc_dependencies()

igc_register_toolchains()
