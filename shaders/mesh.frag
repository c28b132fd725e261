in vec2 v_uv;
in vec4 v_color;
in vec3 v_normal;

uniform sampler2D u_texture;
uniform vec4 u_light; // The direction in which the light travels, and the ambient share.

out vec4 color;

void main() {
    vec4 surface = v_color * texture(u_texture, v_uv);
    // A hole must not write depth.
    if (surface.a == 0.0) discard;
    float facing = max(-dot(v_normal, u_light.xyz), 0.0) / max(length(v_normal), 1e-20);
    color = vec4(surface.rgb * mix(facing, 1.0, u_light.w), surface.a);
}
