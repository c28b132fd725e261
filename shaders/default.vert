in vec3 a_position;
in vec2 a_uv;
in vec4 a_color;
in vec3 a_normal;
in vec4 a_bounds; // A sprite's source rectangle in texels. Empty: no limit. Inside out: no texture.

uniform mat4 u_mvp;
uniform mat4 u_model;
uniform mat3 u_normal;
uniform vec4 u_tint;
uniform vec2 u_texel;

out vec2 v_uv;
out vec4 v_color;
out vec3 v_position;
out vec3 v_normal;
flat out vec4 v_bounds;

// So that a mesh has the same depth under every fragment shader, and takes a second coat.
invariant gl_Position;

void main() {
    v_uv = a_uv;
    v_color = a_color * u_tint;
    v_position = (u_model * vec4(a_position, 1.0)).xyz;
    v_normal = u_normal * a_normal;
    // Half a texel in, so that filtering never reaches the neighbouring tile of a sheet.
    vec4 inset = (a_bounds + vec4(0.5, 0.5, -0.5, -0.5)) * u_texel.xyxy;
    v_bounds = a_bounds.x == a_bounds.z ? vec4(-1e9, -1e9, 1e9, 1e9) : inset;
    gl_Position = u_mvp * vec4(a_position, 1.0);
}
