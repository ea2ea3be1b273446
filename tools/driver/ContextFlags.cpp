// ContextFlags.cpp - The flags that describe the platform and the shader.

#include "tools/driver/ContextFlags.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace IGC;

cl::OptionCategory &IGC::getTargetFlags() {
  static cl::OptionCategory Category("IGC target and shader");
  return Category;
}

cl::OptionCategory &IGC::getPassFlags() {
  static cl::OptionCategory Category("IGC pass settings");
  return Category;
}

StringRef IGC::nameFlag(const Twine &Wanted) {
  static BumpPtrAllocator Storage;
  std::string Name = Wanted.str();
  while (cl::getRegisteredOptions().count(Name))
    Name.insert(0, "igc-");
  return StringSaver(Storage).save(Name);
}

namespace {

/// Takes one line of the help, where LLVM's parser takes one for each value.
template <typename T> struct BriefParser : cl::parser<T> {
  using cl::parser<T>::parser;

  void printOptionInfo(const cl::Option &Flag, size_t Width) const override {
    std::string Usage =
        (Flag.hasArgStr() ? "  --" + Flag.ArgStr + "=<" + Flag.ValueStr + ">"
                          : "  --" + Flag.ValueStr)
            .str();
    outs() << Usage;
    cl::Option::printHelpStr(Flag.HelpStr, Width, Usage.size() + 3);
  }
};

/// Makes a flag of each row in the table of platforms.
struct PlatformParser : BriefParser<const KnownPlatform *> {
  using BriefParser::BriefParser;

  void initialize() {
    for (const KnownPlatform &Row : getKnownPlatforms())
      addLiteralOption(nameFlag(Twine("platform") + Row.Name), &Row, Row.Name);
  }

  void printOptionInfo(const cl::Option &Flag, size_t Width) const override {
    BriefParser::printOptionInfo(Flag, Width);
    outs().indent(4);
    for (const KnownPlatform &Row : getKnownPlatforms())
      outs() << ' ' << Row.Name;
    outs() << '\n';
  }
};

struct BackEndParser : BriefParser<const BackEnd *> {
  using BriefParser::BriefParser;

  void initialize() {
    for (const BackEnd &Known : BackEnd::getKnown())
      addLiteralOption(Known.getName(), &Known, Known.getName());
  }
};

class CapabilityParser : public cl::parser<const KnownCapability *> {
public:
  using parser::parser;

  void initialize() {
    for (const KnownCapability &Row : getKnownCapabilities())
      addLiteralOption(Row.Name, &Row, Row.Description);
  }
};

/// Refuses a bad list while the command line is still being read.
class RegkeyParser : public cl::parser<std::string> {
public:
  using parser::parser;

  bool parse(cl::Option &Flag, StringRef, StringRef List, std::string &Value) {
    if (Error Bad = Regkeys().parse(List))
      return Flag.error(toString(std::move(Bad)));
    Value = List.str();
    return false;
  }
};

enum class Stepping : unsigned short {
  A = fmid::REVISION_A0,
  B = fmid::REVISION_B,
  C = fmid::REVISION_C,
  D = fmid::REVISION_D,
};

cl::opt<const KnownPlatform *, false, PlatformParser>
    Platform(cl::desc("The GPU (default tgllp), one of:"),
             cl::value_desc("platform<name>"), cl::ZeroOrMore,
             cl::cat(getTargetFlags()));

cl::opt<const BackEnd *, false, BackEndParser>
    Back(nameFlag("backend"), cl::ZeroOrMore, cl::cat(getTargetFlags()),
         cl::value_desc("name"),
         cl::desc("What the output is for: igc (default), llvm or spirv.\n"
                  "Once named, what it cannot take is an error"));

cl::list<const KnownCapability *, bool, CapabilityParser>
    Added(nameFlag("with"), cl::CommaSeparated, cl::cat(getTargetFlags()),
          cl::desc("Capabilities to add to the platform's"));

/// The help lists the names once.
struct UnlistedCapabilityParser : CapabilityParser {
  using CapabilityParser::CapabilityParser;

  void printOptionInfo(const cl::Option &Flag, size_t Width) const override {
    outs() << "  --without=<value>";
    cl::Option::printHelpStr(Flag.HelpStr, Width, 22);
  }
};

cl::list<const KnownCapability *, bool, UnlistedCapabilityParser>
    Removed(nameFlag("without"), cl::CommaSeparated, cl::cat(getTargetFlags()),
            cl::desc("Those to take away, even if they are added"));

cl::opt<Stepping, false, BriefParser<Stepping>>
    Revision(nameFlag("rev-id"), cl::desc("The GPU's stepping (default A)"),
             cl::value_desc("A|B|C|D"), cl::ZeroOrMore, cl::init(Stepping::A),
             cl::cat(getTargetFlags()),
             cl::values(clEnumValN(Stepping::A, "A", "the default"),
                        clEnumValN(Stepping::B, "B", "the second"),
                        clEnumValN(Stepping::C, "C", "the third"),
                        clEnumValN(Stepping::D, "D", "the fourth")));

cl::opt<ShaderType, false, BriefParser<ShaderType>> Input(
    cl::desc("The kind of shader: ocl (default), vs, hs, ds, gs,\ntask, mesh, "
             "ps, cs or rt"),
    cl::value_desc("input<kind>"), cl::ZeroOrMore,
    cl::init(ShaderType::OPENCL_SHADER), cl::cat(getTargetFlags()),
    cl::values(
        clEnumValN(ShaderType::OPENCL_SHADER, nameFlag("inputocl"),
                   "OpenCL (default)"),
        clEnumValN(ShaderType::VERTEX_SHADER, nameFlag("inputvs"), "vertex"),
        clEnumValN(ShaderType::HULL_SHADER, nameFlag("inpuths"), "hull"),
        clEnumValN(ShaderType::DOMAIN_SHADER, nameFlag("inputds"), "domain"),
        clEnumValN(ShaderType::GEOMETRY_SHADER, nameFlag("inputgs"),
                   "geometry"),
        clEnumValN(ShaderType::TASK_SHADER, nameFlag("inputtask"), "task"),
        clEnumValN(ShaderType::MESH_SHADER, nameFlag("inputmesh"), "mesh"),
        clEnumValN(ShaderType::PIXEL_SHADER, nameFlag("inputps"), "pixel"),
        clEnumValN(ShaderType::COMPUTE_SHADER, nameFlag("inputcs"), "compute"),
        clEnumValN(ShaderType::RAYTRACING_SHADER, nameFlag("inputrt"),
                   "ray tracing")));

cl::list<std::string, bool, RegkeyParser>
    RegkeyLists(nameFlag("regkey"), cl::value_desc("key[=value],..."),
                cl::desc("Set regkeys"), cl::cat(getTargetFlags()));

cl::opt<bool>
    PreserveNaN(nameFlag("preserve-nan"), cl::ZeroOrMore,
                cl::cat(getTargetFlags()),
                cl::desc("Whether compares respect NaNs (default: unless\n"
                         "the module's options rule NaNs out)"));

cl::opt<bool> RetainDenormals(nameFlag("retain-denormals"), cl::ZeroOrMore,
                              cl::desc("Keep denormals of every float type"),
                              cl::cat(getTargetFlags()));

cl::opt<unsigned> RegisterBudget(
    nameFlag("igc-licm-budget"), cl::ZeroOrMore, cl::value_desc("dwords"),
    cl::desc("Live dwords for each lane (default: by SIMD width)"),
    cl::cat(getPassFlags()));

using Spelling = DerivedConstantsOptions::Spelling;

cl::list<Spelling> Uniforms(
    nameFlag("igc-uniforms"), cl::CommaSeparated, cl::cat(getPassFlags()),
    cl::desc("What derived constants are made from (default buffers)"),
    cl::values(
        clEnumValN(Spelling::Buffers, "buffers", "direct constant buffers"),
        clEnumValN(Spelling::PushConstants, "push-constants", "RuntimeValue"),
        clEnumValN(Spelling::Bindless, "bindless", "bindless constant buffers"),
        clEnumValN(Spelling::HLSL, "hlsl", "clang's cbuffers"),
        clEnumValN(Spelling::Arguments, "arguments",
                   "what a kernel takes by value")));

/// Refuses a number above \p Most.
template <unsigned Most> struct BoundedParser : cl::parser<unsigned> {
  using parser::parser;

  bool parse(cl::Option &Flag, StringRef Name, StringRef Text,
             unsigned &Value) {
    return parser::parse(Flag, Name, Text, Value) ||
           (Value > Most && Flag.error(Text + " is more than " + Twine(Most)));
  }
};

cl::opt<unsigned, false, BoundedParser<MaxDerivedDwords>> PayloadDwords(
    nameFlag("igc-payload-dwords"), cl::ZeroOrMore, cl::init(MaxDerivedDwords),
    cl::value_desc("N"), cl::cat(getPassFlags()),
    cl::desc("The size of the payload for derived constants (default 128)"));

cl::opt<unsigned> LeastGain(
    nameFlag("igc-least-gain"), cl::ZeroOrMore, cl::init(1),
    cl::value_desc("cost"), cl::cat(getPassFlags()),
    cl::desc(
        "The additions that a dword of the payload must save (default 1)"));

cl::list<unsigned, bool, BoundedParser<NumConstantBuffers - 1>> Readable(
    nameFlag("igc-readable-buffers"), cl::CommaSeparated,
    cl::value_desc("slot,..."), cl::cat(getPassFlags()),
    cl::desc("The constant buffers that the CPU may read (default all)"));

cl::opt<unsigned, false, BoundedParser<(1 << 24) - 1>> FrameSpace(
    nameFlag("igc-frame-addrspace"), cl::ZeroOrMore, cl::value_desc("N"),
    cl::cat(getPassFlags()),
    cl::desc("Where frames are; they then come from __igc_get_frame"));

cl::opt<bool>
    SplitsCallers(nameFlag("igc-split-callers"), cl::ZeroOrMore,
                  cl::cat(getPassFlags()),
                  cl::desc("Also split the callers of functions that suspend"));

cl::opt<bool> CopiesPayloads(
    nameFlag("igc-copy-payloads"), cl::ZeroOrMore, cl::cat(getPassFlags()),
    cl::desc("A suspend call is done with its allocas when it returns"));

cl::list<std::string> Repeatable(
    nameFlag("igc-repeat-calls"), cl::CommaSeparated,
    cl::value_desc("function,..."), cl::cat(getPassFlags()),
    cl::desc("Functions that may be called again after a suspend point"));

} // namespace

static ContinuationOptions getContinuationOptions() {
  ContinuationOptions Options;
  if (FrameSpace.getNumOccurrences())
    Options.FrameAddressSpace = FrameSpace;
  Options.SplitsCallers = SplitsCallers;
  Options.CopiesPayloads = CopiesPayloads;
  Options.MayRepeat = [](const Instruction &I) -> std::optional<bool> {
    const auto *Call = dyn_cast<CallInst>(&I);
    if (Call && is_contained(Repeatable, Call->getCalledOperand()->getName()))
      return true;
    return std::nullopt;
  };
  return Options;
}

static DerivedConstantsOptions getDerivedConstantsOptions() {
  DerivedConstantsOptions Options;
  if (!Uniforms.empty())
    Options.Uniforms = 0;
  for (Spelling Each : Uniforms)
    Options.Uniforms |= Each;
  Options.PayloadDwords = PayloadDwords;
  Options.LeastGain = LeastGain;
  if (!Readable.empty())
    Options.MayRead = [](const UniformBlock &Block) {
      return Block.Kind != UniformBlock::ConstantBuffer ||
             is_contained(Readable, Block.Id);
    };
  return Options;
}

ContextSettings IGC::getSettingsFromFlags() {
  ContextSettings Settings;
  Settings.Type = Input;
  if (const KnownPlatform *Row = Platform) {
    // Field by field, since Intel's header has more of them.
    PLATFORM Info = {};
    Info.eProductFamily = static_cast<PRODUCT_FAMILY>(Row->Product);
    Info.eRenderCoreFamily = static_cast<GFXCORE_FAMILY>(Row->Core);
    Info.usRevId = static_cast<unsigned short>(Revision.getValue());
    Settings.Platform = Info;
  }
  for (const KnownCapability *Row : Added)
    Settings.Platform = Settings.Platform.with(Row->Member);
  for (const KnownCapability *Row : Removed)
    Settings.Platform = Settings.Platform.without(Row->Member);
  if (const BackEnd *Named = Back)
    Settings.Back = *Named;
  for (const std::string &List : RegkeyLists)
    cantFail(Settings.Keys.parse(List));
  if (PreserveNaN.getNumOccurrences())
    Settings.PreserveNaN = PreserveNaN;
  Settings.RetainDenormals = RetainDenormals;
  if (RegisterBudget.getNumOccurrences())
    Settings.RegisterBudget = RegisterBudget;
  Settings.Derived = getDerivedConstantsOptions();
  Settings.Continuations = getContinuationOptions();
  return Settings;
}
