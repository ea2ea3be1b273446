// Regkeys.cpp - Parses a list of regkeys.

#include "Compiler/Regkeys.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace IGC;

static Error makeError(const Twine &Message) {
  return make_error<StringError>(Message, inconvertibleErrorCode());
}

static bool *findSwitch(Regkeys &Keys, StringRef Name) {
  return StringSwitch<bool *>(Name)
      .Case("DisableFDIV", &Keys.DisableFDIV)
      .Case("EmulateFDIV", &Keys.EmulateFDIV)
      .Case("ForceDPEmulation", &Keys.ForceDPEmulation)
      .Case("EnableTestSplitI64", &Keys.EnableTestSplitI64)
      .Case("EnableGenUpdateCB", &Keys.EnableGenUpdateCB)
      .Case("EnableGenUpdateCBResInfo", &Keys.EnableGenUpdateCBResInfo)
      .Default(nullptr);
}

Error Regkeys::parse(StringRef List) {
  SmallVector<StringRef> Items;
  List.split(Items, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Item : Items) {
    auto [Name, Text] = Item.split('=');
    Name = Name.trim();
    unsigned Number = 1;
    if (Item.contains('=') && Text.trim().getAsInteger(0, Number))
      return makeError("regkey '" + Name + "' takes a number, not '" + Text +
                       "'");
    if (bool *Switch = findSwitch(*this, Name))
      *Switch = Number != 0;
    else if (Name == "RematThreshold")
      RematThreshold = Number;
    else
      return makeError("unknown regkey '" + Name + "'");
  }
  return Error::success();
}
