#!/usr/bin/env bash
# Builds and runs a driver from outside the checkout, in each way that Bazel has.
#
# usage: tests/consumer/run.sh [TEST...]
# It needs git, g++, and Debian's clang-22, llvm-22 and llvm-14-dev. IGC_OWN_LLVM
# gives own_llvm another LLVM than that. Set IGC_DISK_CACHE to keep what it
# compiles from one run to the next.
set -euo pipefail

# shellcheck source=tests/consumer/suite.sh
source "$(dirname "${BASH_SOURCE[0]}")/suite.sh"

all_tests=(local_repository interface shader_cache git_repository http_archive
  bzlmod own_llvm llvm_settings without_apt)

# The tests take turns in one workspace, and so fetch the compiler once. Each
# still gets @igc in its own way.
scratch=$(mktemp -d)
workspace=$scratch/workspace
disk_cache=${IGC_DISK_CACHE:-$scratch/cache}
debian_llvm=/usr/lib/llvm-14

# This only saves time. own_llvm builds without it.
precompile=--@igc//third_party/precompiled:headers=on

# usage: bazel COMMAND ARGUMENT...
bazel() {
  "$root/tools/bazel" --ignore_all_rc_files --output_base="$scratch/output" \
    --host_jvm_args=-XX:TieredStopAtLevel=1 "$@"
}

# usage: build ARGUMENT...
# It saves the cost of a sandbox. Bazel still checks what each file included.
build() {
  bazel build --noenable_bzlmod --disk_cache="$disk_cache" --noshow_progress \
    --show_result=0 --strategy=CppCompile=local "$@"
}

clean_up() {
  (cd "$workspace" && touch WORKSPACE && bazel shutdown) || true
  chmod -R u+w "$scratch"
  rm -rf "$scratch"
}

# Copies the sources as they are now, to a directory and to an archive.
copy_sources() {
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar --create --gzip --file="$scratch/igc.tar.gz" --directory="$root" \
      --transform='s|^|igc/|' --ignore-failed-read --null --files-from=-
  tar --extract --file="$scratch/igc.tar.gz" --directory="$scratch"
}

# usage: use_workspace NAME [PLACEHOLDER VALUE]...
use_workspace() {
  local text
  text=$(<"$here/workspaces/$1.WORKSPACE")
  shift
  while (($# > 0)); do
    text=${text/"$1"/"$2"}
    shift 2
  done
  echo "$text" >WORKSPACE
}

test_local_repository() {
  use_workspace local_repository
  build $precompile //driver
  check_driver bazel-bin/driver/driver 17
}

test_git_repository() {
  local repository=$scratch/igc.git
  local git=(git --git-dir="$repository" --work-tree="$scratch/igc")
  git init --quiet --bare "$repository"
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email= commit --quiet --message=Sources
  use_workspace git_repository \
    COMMIT "$("${git[@]}" rev-parse HEAD)" REMOTE "file://$repository"
  build $precompile //driver @igc//tools:igc_opt
  check_driver bazel-bin/driver/driver 17
  expect_no_output shufflevector bazel-bin/external/igc/tools/igc_opt \
    -igc-pipeline -S "$root/examples/opencl/tint.ll"
}

test_http_archive() {
  use_workspace http_archive \
    SHA256 "$(sha256sum <"$scratch/igc.tar.gz" | cut -d' ' -f1)" \
    URL "file://$scratch/igc.tar.gz"
  build $precompile --repository_cache= //driver
  check_driver bazel-bin/driver/driver 17
}

test_own_llvm() {
  local llvm=${IGC_OWN_LLVM:-$debian_llvm}
  use_workspace own_llvm $debian_llvm "$llvm"
  build --repo_env=CC=/usr/bin/gcc //driver
  check_driver bazel-bin/driver/driver "$("$llvm/bin/llvm-config" --version | cut -d. -f1)"
  expect_output "$llvm/" grep libLLVM <(ldd bazel-bin/driver/driver)
  expect_no_output clang readelf -p .comment bazel-bin/driver/driver
}

# An LLVM without RTTI, and with the old ABI, passes both on to our code.
test_llvm_settings() {
  mkdir -p "$scratch/llvm/bin"
  cat >"$scratch/llvm/bin/llvm-config" <<EOF
#!/bin/sh
case \$1 in
--has-rtti) echo NO ;;
--cppflags) echo -D_GLIBCXX_USE_CXX11_ABI=0 ;;
*) $debian_llvm/bin/llvm-config "\$1" ;;
esac
EOF
  chmod +x "$scratch/llvm/bin/llvm-config"
  use_workspace own_llvm $debian_llvm "$scratch/llvm"

  local flag query=(bazel aquery --noenable_bzlmod --repo_env=CC=/usr/bin/gcc)
  "${query[@]}" 'mnemonic(CppCompile, @igc//Compiler:context)' >"$scratch/ours"
  for flag in -std=c++17 -fno-rtti -D_GLIBCXX_USE_CXX11_ABI=0; do
    expect_output $flag cat "$scratch/ours"
  done
  expect_output -D_GLIBCXX_USE_CXX11_ABI=0 \
    "${query[@]}" 'mnemonic(CppCompile, //driver)'
}

# usage: stub_module NAME [DIRECTORY]
# Prints the flag that replaces a module, by an empty one if there is no copy.
stub_module() {
  local module=$scratch/modules/$1
  mkdir -p "$module"
  if (($# > 1)); then cp -RL --no-preserve=mode "$2/." "$module"; fi
  echo "module(name = '$1')" >"$module/MODULE.bazel"
  echo "--override_module=$1=$module"
}

# Offline there is no registry, so Bazel's own dependencies are replaced.
test_bzlmod() {
  use_workspace local_repository
  build --nobuild //driver
  local name external=$scratch/output/external
  local flags=(--enable_bzlmod --noenable_workspace --lockfile_mode=off
    --registry="file://$scratch/modules")
  flags+=("$(stub_module rules_cc "$external/rules_cc")")
  flags+=("$(stub_module platforms "$external/platforms")")
  echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' \
    >>"$scratch/modules/platforms/MODULE.bazel"
  for name in apple_support buildozer protobuf rules_java rules_license \
    rules_proto rules_python zlib; do
    flags+=("$(stub_module $name)")
  done

  cp "$here/workspaces/bzlmod.MODULE.bazel" MODULE.bazel
  build "${flags[@]}" $precompile --@igc//third_party/llvm:version=22 //driver \
    @igc//tools:{igc_opt,libigc_plugin.so} @igc//tests/integration:libhost_flags.so
  check_driver bazel-bin/driver/driver 22

  # The plugin from that build loads into Debian's opt and clang.
  local built=(bazel-bin/external/igc?)
  mkdir -p "$scratch/plugin/tests/integration"
  ln -s "$PWD/${built[0]}/tools" "$scratch/plugin"
  ln -s "$root"/tests/integration/{expect.sh,every_pass.ll} \
    "$PWD/${built[0]}/tests/integration/libhost_flags.so" "$scratch/plugin/tests/integration"
  cd "$scratch/plugin"
  TEST_TMPDIR=$PWD "$root/tests/integration/plugin_test.sh" \
    tools/libigc_plugin.so tools/igc_opt opt-22 clang-22
}

# Where apt-get is absent, a rule set comes from its URL.
test_without_apt() {
  mkdir -p "$scratch/rules" "$scratch/no-programs"
  echo 'filegroup(name = "from_url")' >"$scratch/rules/BUILD.bazel"
  tar --create --file="$scratch/rules.tar" --directory="$scratch" rules
  use_workspace local_repository
  cat >>WORKSPACE <<EOF
load("@igc//third_party:rule_sets.bzl", "rule_set")
rule_set(
    name = "rules",
    debian_directory = "usr/share/bazel/rules/cc",
    debian_package = "bazel-rules-cc",
    debian_sha256 = "0",
    sha256 = "$(sha256sum <"$scratch/rules.tar" | cut -d' ' -f1)",
    strip_prefix = "rules",
    url = "file://$scratch/rules.tar",
)
EOF
  expect_output from_url bazel query --noenable_bzlmod --repository_cache= \
    --repo_env=PATH="$scratch/no-programs" @rules//:all
}

# Only what is meant to be public can be reached.
test_interface() {
  use_workspace local_repository
  bazel query --noenable_bzlmod --noshow_progress \
    'visible(//driver, @igc//...)' >"$scratch/public"
  # Each pinned release adds its own.
  sed -n 's|^build:llvm\([0-9]*\).*|@igc//third_party/llvm:v\1|p' \
    "$root/third_party/llvm/configs.bazelrc" >"$scratch/releases"
  diff <(sort -u "$here/public_targets.txt" "$scratch/releases") <(sort "$scratch/public") ||
    fail "the public targets are not those in public_targets.txt"

  mkdir -p intruder
  echo 'cc_library(name = "intruder", srcs = ["a.cpp"], deps = ["@igc//:igc"])' \
    >intruder/BUILD.bazel
  echo '#include "Compiler/Diagnostics.h"' >intruder/a.cpp
  expect_error "Diagnostics.h' file not found" \
    build $precompile --strategy=CppCompile=sandboxed //intruder
}

# usage: expect_compilations COUNT [FLAG...]
# Counts the shaders that a build compiles, and does not find in a cache.
expect_compilations() {
  local count log=$scratch/actions.json
  build $precompile --execution_log_json_file="$log" "${@:2}" //shaders:compiled
  count=$(awk '/"mnemonic":/ { is_shader = /IgcOpt/ }
    /"cacheHit": false/ { count += is_shader } END { print count + 0 }' "$log")
  ((count == $1)) || fail "$count shaders were compiled, and not $1"
}

test_shader_cache() {
  use_workspace local_repository
  local shader
  for shader in "$root"/examples/shaders/{blur,lighting,tone_mapping}.ll; do
    # No earlier run can have cached it.
    { cat "$shader" && echo "; $scratch"; } >"shaders/${shader##*/}"
  done
  expect_compilations 3
  build $precompile @igc//tools:igc_opt
  local outputs=bazel-bin/shaders/compiled
  expect_output GenISA.RuntimeValue bazel-bin/external/igc/tools/igc_opt \
    -platformdg2 -igc-verify-legal -S $outputs/lighting.bc
  [[ -s $outputs/lighting.cb ]] || fail "there is no lighting.cb"

  echo '; edited' >>shaders/blur.ll
  expect_compilations 1

  # Another machine has none of the outputs, and shares the cache.
  cp $outputs/blur.bc "$scratch"
  rm -rf "${outputs:?}"
  expect_compilations 0
  cmp $outputs/blur.bc "$scratch/blur.bc"

  echo 'not IR' >shaders/broken.ll
  expect_error shaders/broken.ll:1 build $precompile //shaders:compiled
}

main() {
  trap clean_up EXIT
  mkdir "$workspace"
  cp -R "$here/driver" "$here/shaders" "$workspace"
  copy_sources
  cd "$workspace"
  run_tests "${@:-${all_tests[@]}}"
}

main "$@"
