local_repository(
    name = "igc",
    path = "../igc",
)

load("@igc//third_party:deps.bzl", "igc_dependencies", "igc_offline_rule_sets", "igc_register_toolchains")

igc_offline_rule_sets()

igc_dependencies()

igc_register_toolchains()
