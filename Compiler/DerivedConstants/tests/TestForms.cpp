// TestForms.cpp - Every instruction that GenUpdateCB can move, as text.

#include "Compiler/DerivedConstants/tests/TestForms.h"

#include <map>

using namespace llvm;
using namespace IGC::forms;

namespace {

class FormList {
public:
  explicit FormList(Shape T) : T(T) {
    T.Lane.IsFloat ? addFloatForms() : addIntegerForms();
    addCasts();
    Forms.push_back({"select {2}, {1}, {3}", T, {T, T.with(Bool), T}});
    if (T.Count)
      addVectorForms();
  }

  std::vector<Form> Forms;

private:
  void addBinary(StringRef Prefix, StringRef Names, Shape Result) {
    for (StringRef Name : split(Names, ' '))
      Forms.push_back({(Prefix + Name + " {1}, {4}").str(), Result, {T, T}});
  }

  void addCall(const Twine &Name, Shape Result, std::vector<Shape> Operands,
               StringRef Literal = "") {
    std::vector<std::string> Arguments, Types;
    for (Shape Operand : Operands) {
      Arguments.push_back("{" + utostr(Arguments.size() + 1) + "}");
      Types.push_back(Operand.getName());
    }
    if (!Literal.empty()) {
      Arguments.push_back(Literal.str());
      Types.push_back(Literal.split(' ').first.str());
    }
    std::string Callee = (Result.getName() + " @llvm." + Name + "(").str();
    Forms.push_back({"call " + Callee + join(Arguments, ", ") + ")", Result,
                     std::move(Operands),
                     "declare " + Callee + join(Types, ", ") + ")\n"});
  }

  void addCalls(StringRef Names, unsigned Arity, StringRef Literal = "") {
    for (StringRef Name : split(Names, ' '))
      addCall(Name + "." + T.getSuffix(), T, std::vector(Arity, T), Literal);
  }

  void addIntegerForms() {
    addBinary("", "add sub mul udiv sdiv urem srem and or xor shl lshr ashr",
              T);
    addBinary("icmp ", "eq ne ult ule ugt uge slt sle sgt sge", T.with(Bool));
    addCalls("ctpop bitreverse genx.GenISA.bfrev", 1);
    addCalls("abs ctlz cttz", 1, "i1 false");
    addCalls("umin umax smin smax uadd.sat sadd.sat usub.sat ssub.sat "
             "ushl.sat sshl.sat "
             "genx.GenISA.umulH genx.GenISA.imulH",
             2);
    addCalls("fshl fshr", 3);
    if (T.Lane.Bits > 8)
      addCalls("bswap", 1);
    for (StringRef Name : split("uadd sadd usub ssub umul smul", ' '))
      addOverflow(Name);
  }

  void addOverflow(StringRef Name) {
    std::string Pair = "{" + T.getName() + ", " + T.with(Bool).getName() + "}";
    std::string Callee =
        (Pair + " @llvm." + Name + ".with.overflow." + T.getSuffix()).str();
    std::string Text =
        "call " + Callee + "({1}, {2})\nextractvalue " + Pair + " {5}, ";
    std::string Declaration =
        formatv("declare {0}({1}, {1})\n", Callee, T.getName());
    Forms.push_back({Text + "0", T, {T, T}, Declaration});
    Forms.push_back({Text + "1", T.with(Bool), {T, T}, Declaration});
  }

  void addFloatForms() {
    addBinary("", "fadd fsub fmul fdiv frem", T);
    addBinary("fcmp ",
              "false oeq ogt oge olt ole one ord ueq ugt uge ult ule "
              "une uno true",
              T.with(Bool));
    Forms.push_back({"fneg {1}", T, {T}});
    addCalls(
        "fabs sqrt floor ceil trunc round roundeven rint nearbyint sin cos "
        "exp exp2 log log2 log10 canonicalize genx.GenISA.rsq "
        "genx.GenISA.fsat genx.GenISA.ROUNDNE",
        1);
    addCalls("copysign minnum maxnum minimum maximum pow", 2);
    addCalls("fma fmuladd", 3);
    for (const char *Operator : {"i32 1", "i32 2", "i32 4", "i32 8"})
      addCalls("genx.GenISA.FPBinaryOperator", 2, Operator);
  }

  void addCasts() {
    for (Scalar Lane : Scalars) {
      Shape To = T.with(Lane);
      bool Narrows = Lane.Bits<T.Lane.Bits, Widens = Lane.Bits> T.Lane.Bits;
      auto Add = [&](bool Applies, StringRef Names) {
        for (StringRef Name : split(Names, ' '))
          if (Applies)
            Forms.push_back({(Name + " {1} to {0}").str(), To, {T}});
      };
      if (T.Lane.IsFloat == Lane.IsFloat) {
        Add(Narrows, Lane.IsFloat ? "fptrunc" : "trunc");
        Add(Widens, Lane.IsFloat ? "fpext" : "zext sext");
      } else {
        Add(true, Lane.IsFloat ? "uitofp sitofp" : "fptoui fptosi");
      }
      for (StringRef Name : {"fptoui.sat.", "fptosi.sat."})
        if (T.Lane.IsFloat && !Lane.IsFloat)
          addCall(Name + To.getSuffix() + "." + T.getSuffix(), To, {T});
      To.Count = T.getBits() == Lane.Bits ? 0 : T.getBits() / Lane.Bits;
      Add(To.getBits() == T.getBits() && To.Count <= 32, "bitcast");
    }
  }

  void addVectorForms() {
    Shape Lane = {T.Lane};
    Forms.push_back({"select {2}, {1}, {3}", T, {T, {Bool}, T}});
    Forms.push_back({"extractelement {1}, i32 1", Lane, {T}});
    Forms.push_back({"extractelement {1}, {2}", Lane, {T, {Bool}}});
    Forms.push_back({"insertelement {1}, {2}, i32 1", T, {T, Lane}});
    Forms.push_back({"insertelement {1}, {2}, {3}", T, {T, Lane, {Byte}}});
    Forms.push_back(
        {"shufflevector {1}, {2}, <4 x i32> <i32 3, i32 0, i32 undef, i32 1>",
         {T.Lane, 4},
         {T, T}});
    StringRef Names =
        T.Lane.IsFloat ? "fmin fmax" : "add mul and or xor umin umax smin smax";
    for (StringRef Name : split(Names, ' '))
      addCall("vector.reduce." + Name + "." + T.getSuffix(), Lane, {T});
    for (StringRef Name : {"fadd.", "fmul."})
      if (T.Lane.IsFloat)
        addCall("vector.reduce." + Name + T.getSuffix(), Lane, {Lane, T});
  }

  Shape T;
};

} // namespace

const std::vector<Form> &IGC::forms::getForms(Shape T) {
  static std::map<std::string, FormList> Lists;
  return Lists.try_emplace(T.getName(), T).first->second.Forms;
}
