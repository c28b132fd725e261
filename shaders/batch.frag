// TEXTURES is defined by the engine, and MASK while a mask is drawn.
in vec2 v_uv;
in vec4 v_color;
flat in vec4 v_bounds;
flat in int v_texture;

out vec4 color;

#if TEXTURES > 0
uniform sampler2D u_textures[TEXTURES];

// GLSL indexes samplers only by constants. Direct3D runs every branch that takes a derivative, so those come first.
#define TRY(number) if (v_texture == number) return textureGrad(u_textures[number], uv, across, down);

vec4 texel(vec2 uv) {
#if TEXTURES == 1
    return texture(u_textures[0], uv);
#else
    vec2 across = dFdx(uv), down = dFdy(uv);
    TRY(1)
#if TEXTURES > 2
    TRY(2) TRY(3)
#endif
#if TEXTURES > 4
    TRY(4) TRY(5) TRY(6) TRY(7)
#endif
#if TEXTURES > 8
    TRY(8) TRY(9) TRY(10) TRY(11) TRY(12) TRY(13) TRY(14)
#endif
    return textureGrad(u_textures[0], uv, across, down);
#endif
}
#endif

void main() {
    color = v_color;
#if TEXTURES > 0
    vec4 sampled = texel(min(max(v_uv, v_bounds.xy), v_bounds.zw));
    // Shapes ignore the texture, so they can join any batch.
    color *= v_bounds.x > v_bounds.z ? vec4(1.0) : sampled;
#endif
#ifdef MASK
    if (color.a < 0.5) discard;
#endif
}
