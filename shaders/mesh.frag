in vec2 v_uv;
in vec4 v_color;
in vec3 v_position;
in vec3 v_normal;

uniform sampler2D u_texture;
uniform vec4 u_light; // The direction in which the light travels, and the ambient share.
uniform float u_cutout; // Above 0: less alpha than this is a hole, and the rest is opaque.

out vec4 color;

void main() {
    // Points to the side that is seen, however the triangle is wound or mirrored.
    vec3 seen = cross(dFdx(v_position), dFdy(v_position));
    vec3 normal = v_normal / max(length(v_normal), 1e-20);
    // Not at 0, or a normal that lies in its surface, as that of grass may, would flicker.
    if (dot(normal, seen) < -0.05 * length(seen)) normal = -normal;

    vec4 surface = v_color * texture(u_texture, v_uv);
    // A hole must not write depth.
    if (surface.a == 0.0 || surface.a < u_cutout) discard;
    if (u_cutout > 0.0) surface /= surface.a;
    color = vec4(surface.rgb * mix(max(-dot(normal, u_light.xyz), 0.0), 1.0, u_light.w), surface.a);
}
