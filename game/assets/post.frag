// The pass over the whole scene: a shock wave, a red flash and a vignette.
// It reads one unfiltered texel a pixel, so that a software renderer keeps up.
in vec2 v_uv;
out vec4 color;

uniform sampler2D u_texture;
uniform float u_aspect;
uniform vec3 u_ripple; // Its centre in v_uv, and its progress from 0 to 1.
uniform float u_hurt;
uniform float u_vignette;

void main() {
    vec2 from_ripple = v_uv - u_ripple.xy;
    float reach = length(from_ripple * vec2(u_aspect, 1.0));
    float crest = max(0.0, 1.0 - 12.0 * abs(reach - 0.8 * u_ripple.z)) * (1.0 - u_ripple.z);
    crest *= crest;
    vec2 bent = clamp(v_uv - from_ripple * (0.035 * crest / (reach + 0.05)), 0.0, 0.99999);
    vec3 scene = texelFetch(u_texture, ivec2(bent * vec2(textureSize(u_texture, 0))), 0).rgb;

    vec2 from_middle = v_uv - 0.5;
    float edge = dot(from_middle, from_middle);
    scene *= 1.0 + 0.8 * crest + u_vignette * (0.1 - 0.9 * edge);
    color = vec4(scene + vec3(1.4, 0.1, 0.3) * (edge * u_hurt), 1.0);
}
