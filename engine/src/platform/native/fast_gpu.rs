//! A laptop with two GPUs gives a program the fast one only if it exports these names, with the value 1.

// `.drectve` holds arguments for the linker, which a library has no other way to give. As aliases, the names cannot
// clash with a game's own.
std::arch::global_asm!(
    r#"
    .section .drectve,"yn"
    .ascii " /EXPORT:NvOptimusEnablement=PAGEFLIP_WANTS_THE_FAST_GPU,DATA"
    .ascii " /EXPORT:AmdPowerXpressRequestHighPerformance=PAGEFLIP_WANTS_THE_FAST_GPU,DATA"
    .section .rdata,"dr"
    .balign 4
    .globl PAGEFLIP_WANTS_THE_FAST_GPU
    PAGEFLIP_WANTS_THE_FAST_GPU: .long 1
    .text
    "#
);

unsafe extern "C" {
    safe static PAGEFLIP_WANTS_THE_FAST_GPU: u32;
}

/// Makes the linker take the above.
#[used]
static LINKED: &u32 = &PAGEFLIP_WANTS_THE_FAST_GPU;
