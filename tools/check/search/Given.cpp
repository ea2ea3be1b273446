// Given.cpp - The arguments and the launch size that a user has fixed.

#include "tools/check/search/Given.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Argument.h"
#include "llvm/IR/Type.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace IGC::check {

bool GivenArgument::names(const Argument &Candidate) const {
  unsigned Position;
  return StringRef(Parameter).getAsInteger(10, Position)
             ? Candidate.hasName() && Candidate.getName() == Parameter
             : Candidate.getArgNo() == Position;
}

static std::optional<APInt> parseNumber(StringRef Text, Type *T) {
  if (T->isFloatingPointTy()) {
    APFloat Value(T->getFltSemantics());
    auto Status = Value.convertFromString(Text, APFloat::rmNearestTiesToEven);
    if (errorToBool(Status.takeError()) || (*Status & APFloat::opOverflow))
      return std::nullopt;
    return Value.bitcastToAPInt();
  }
  bool IsNegative = Text.consume_front("-");
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  unsigned Width = T->getIntegerBitWidth();
  APInt Value;
  if (Text.getAsInteger(Radix, Value) || Value.getActiveBits() > Width)
    return std::nullopt;
  Value = Value.zextOrTrunc(Width);
  if (IsNegative && Value.ugt(APInt::getSignedMinValue(Width)))
    return std::nullopt;
  return IsNegative ? -Value : Value;
}

Expected<Lanes> GivenArgument::parse(Type *T) const {
  auto Refuse = [&](const Twine &Reason) {
    return make_error<StringError>(Reason, inconvertibleErrorCode());
  };
  if (T->isPointerTy() != (Text[0] == '@'))
    return Refuse(T->isPointerTy() ? "a pointer takes '@' and a file's name"
                                   : "only a pointer takes a file");
  if (T->isPointerTy())
    return Lanes();
  if (!isRepresentable(T) || !all_of(getLaneTypes(T), isNumber))
    return Refuse(formatv("a value of type {0} cannot be given", *T));
  SmallVector<StringRef> Parts;
  StringRef(Text).split(Parts, ',');
  if (Parts.size() != countLanes(T))
    return Refuse(formatv("{0} takes {1} numbers, not {2}", *T, countLanes(T),
                          Parts.size()));
  Lanes Value;
  for (auto [Part, Scalar] : zip(Parts, getLaneTypes(T))) {
    std::optional<APInt> Bits = parseNumber(Part.trim(), Scalar);
    if (!Bits)
      return Refuse(formatv("'{0}' is not a value of type {1}", Part, *Scalar));
    Value.push_back(*Bits);
  }
  return Value;
}

const GivenArgument *Given::find(const Argument &Parameter) const {
  for (const GivenArgument &Each : reverse(Arguments))
    if (Each.names(Parameter))
      return &Each;
  return nullptr;
}

} // namespace IGC::check
