load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")

http_archive(
    name = "igc",
    sha256 = "SHA256",
    strip_prefix = "igc",
    url = "URL",
)

load("@igc//third_party:deps.bzl", "igc_dependencies", "igc_offline_rule_sets", "igc_register_toolchains")

igc_offline_rule_sets()

igc_dependencies()

igc_register_toolchains()
