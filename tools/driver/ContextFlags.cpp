// ContextFlags.cpp - The flags that describe the platform and the shader.

#include "tools/driver/ContextFlags.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace IGC;

cl::OptionCategory &IGC::getFlagCategory() {
  static cl::OptionCategory Category("IGC options");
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

/// Makes a flag of each row in the table of platforms.
class PlatformParser : public cl::parser<const KnownPlatform *> {
public:
  using parser::parser;

  void initialize() {
    for (const KnownPlatform &Row : getKnownPlatforms())
      addLiteralOption(nameFlag(Twine("platform") + Row.Name), &Row, Row.Name);
  }

  void printOptionInfo(const cl::Option &Flag, size_t Width) const override {
    std::string Help = Flag.HelpStr.str();
    for (const KnownPlatform &Row : getKnownPlatforms())
      Help += (" " + Twine(Row.Name)).str();
    outs() << "  --platform<name>";
    cl::Option::printHelpStr(Help, Width, 21);
  }
};

class BackEndParser : public cl::parser<const BackEnd *> {
public:
  using parser::parser;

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
  A = REVISION_A0,
  B = REVISION_B,
  C = REVISION_C,
  D = REVISION_D,
};

cl::opt<const KnownPlatform *, false, PlatformParser>
    Platform(cl::desc("Platform (default tgllp):"), cl::ZeroOrMore,
             cl::cat(getFlagCategory()));

cl::opt<const BackEnd *, false, BackEndParser>
    Back(nameFlag("backend"), cl::ZeroOrMore, cl::cat(getFlagCategory()),
         cl::desc("The back end that the output is for (default igc). Once it "
                  "is named, what cannot be lowered for it is an error"));

cl::list<const KnownCapability *, bool, CapabilityParser>
    Added(nameFlag("with"), cl::CommaSeparated, cl::cat(getFlagCategory()),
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
    Removed(nameFlag("without"), cl::CommaSeparated, cl::cat(getFlagCategory()),
            cl::desc("Those to take away, even if they are added"));

cl::opt<Stepping>
    Revision(nameFlag("rev-id"), cl::desc("Stepping of the platform"),
             cl::ZeroOrMore, cl::init(Stepping::A), cl::cat(getFlagCategory()),
             cl::values(clEnumValN(Stepping::A, "A", "the default"),
                        clEnumValN(Stepping::B, "B", "the second"),
                        clEnumValN(Stepping::C, "C", "the third"),
                        clEnumValN(Stepping::D, "D", "the fourth")));

cl::opt<ShaderType> Input(
    cl::desc("Kind of shader:"), cl::ZeroOrMore,
    cl::init(ShaderType::OPENCL_SHADER), cl::cat(getFlagCategory()),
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
                cl::desc("Set regkeys"), cl::cat(getFlagCategory()));

cl::opt<bool> PreserveNaN(
    nameFlag("preserve-nan"), cl::ZeroOrMore, cl::cat(getFlagCategory()),
    cl::desc("Whether compares respect NaNs (default: unless the module's "
             "options rule NaNs out)"));

cl::opt<bool> RetainDenormals(nameFlag("retain-denormals"), cl::ZeroOrMore,
                              cl::desc("Keep denormals of every float type"),
                              cl::cat(getFlagCategory()));

cl::opt<unsigned> RegisterBudget(
    nameFlag("igc-licm-budget"), cl::ZeroOrMore, cl::value_desc("dwords"),
    cl::desc("Live dwords for each lane (default: by SIMD width)"),
    cl::cat(getFlagCategory()));

using Spelling = DerivedConstantsOptions::Spelling;

cl::list<Spelling> Uniforms(
    nameFlag("igc-uniforms"), cl::CommaSeparated, cl::cat(getFlagCategory()),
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
    cl::value_desc("N"), cl::cat(getFlagCategory()),
    cl::desc("The size of the payload for derived constants (default 128)"));

cl::opt<unsigned> LeastGain(
    nameFlag("igc-least-gain"), cl::ZeroOrMore, cl::init(1),
    cl::value_desc("cost"), cl::cat(getFlagCategory()),
    cl::desc(
        "The additions that a dword of the payload must save (default 1)"));

cl::list<unsigned, bool, BoundedParser<NumConstantBuffers - 1>> Readable(
    nameFlag("igc-readable-buffers"), cl::CommaSeparated,
    cl::value_desc("slot,..."), cl::cat(getFlagCategory()),
    cl::desc("The constant buffers that the CPU may read (default all)"));

cl::opt<unsigned, false, BoundedParser<(1 << 24) - 1>> FrameSpace(
    nameFlag("igc-frame-addrspace"), cl::ZeroOrMore, cl::value_desc("N"),
    cl::cat(getFlagCategory()),
    cl::desc("Where frames are; they then come from __igc_get_frame"));

cl::opt<bool>
    SplitsCallers(nameFlag("igc-split-callers"), cl::ZeroOrMore,
                  cl::cat(getFlagCategory()),
                  cl::desc("Also split the callers of functions that suspend"));

cl::opt<bool> CopiesPayloads(
    nameFlag("igc-copy-payloads"), cl::ZeroOrMore, cl::cat(getFlagCategory()),
    cl::desc("A suspend call is done with its allocas when it returns"));

cl::list<std::string> Repeatable(
    nameFlag("igc-repeat-calls"), cl::CommaSeparated,
    cl::value_desc("function,..."), cl::cat(getFlagCategory()),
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
  if (const KnownPlatform *Row = Platform)
    Settings.Platform =
        PLATFORM{Row->Product, Row->Core,
                 static_cast<unsigned short>(Revision.getValue())};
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
