/* The host needs one symbol. Hiding the rest keeps two plugins, or a host with
   its own IGC, from mixing their definitions. */
{
  global: llvmGetPassPluginInfo;
  local: _ZN3IGC*; _ZNK3IGC*; _ZT?N3IGC*; _Z*initialize*Pass*;
};
