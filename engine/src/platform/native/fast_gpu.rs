//! A laptop with two GPUs gives a program the fast one only if it exports these names, with the value 1.

#[used]
#[unsafe(no_mangle)]
static PAGEFLIP_WANTS_THE_FAST_GPU: u32 = 1;

/// Arguments for the linker, which a library has no other way to give. As aliases, the names cannot clash with a
/// game's own.
#[used]
#[unsafe(link_section = ".drectve")]
static EXPORTS: [u8; 140] = *b" /EXPORT:NvOptimusEnablement=PAGEFLIP_WANTS_THE_FAST_GPU,DATA \
/EXPORT:AmdPowerXpressRequestHighPerformance=PAGEFLIP_WANTS_THE_FAST_GPU,DATA ";
