in vec2 v_uv;
uniform sampler2D u_texture;
uniform sampler2D light;
out vec4 color;

void main() {
    // The light comes from the side that is brighter.
    vec3 normal = texture(u_texture, v_uv).xyz * 2.0 - 1.0;
    vec3 lit = texture(light, v_uv + normal.xy * vec2(0.06, -0.08)).rgb * normal.z + 0.05;
    // Brings any brightness below 1 without clipping it.
    color = vec4(1.0 - exp(-lit), 1.0);
}
