in vec2 v_uv;
in vec4 v_color;
flat in vec4 v_bounds;

uniform sampler2D u_texture;

out vec4 color;

void main() {
    vec4 texel = texture(u_texture, min(max(v_uv, v_bounds.xy), v_bounds.zw));
    // Shapes ignore the texture, so they can join any batch.
    color = v_bounds.x > v_bounds.z ? v_color : v_color * texel;
}
