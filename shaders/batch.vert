// TEXTURES is defined by the engine: how many the batch may sample.
in vec2 a_position;
in vec2 a_uv;
in vec4 a_color;
in vec4 a_bounds; // As in default.vert, with one bit of the texture's number on top of each part.

uniform vec2 u_pixel;
uniform vec2 u_texels[15];

out vec2 v_uv;
out vec4 v_color;
flat out vec4 v_bounds;
flat out int v_texture;

void main() {
#if TEXTURES > 1
    vec4 bits = step(32768.0, a_bounds);
    vec4 bounds = a_bounds - 32768.0 * bits;
    int number = int(dot(bits, vec4(1.0, 2.0, 4.0, 8.0)));
#else
    vec4 bounds = a_bounds;
    const int number = 0;
#endif
    vec4 inset = (bounds + vec4(0.5, 0.5, -0.5, -0.5)) * u_texels[number].xyxy;
    v_bounds = bounds.x == bounds.z ? vec4(-1e9, -1e9, 1e9, 1e9) : inset;
    v_texture = number;
    v_uv = a_uv;
    v_color = a_color;
    gl_Position = vec4(a_position * u_pixel + vec2(-1.0, 1.0), 0.0, 1.0);
}
