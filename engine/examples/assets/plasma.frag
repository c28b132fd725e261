in vec2 v_uv;
in vec4 v_color;
uniform float time;
out vec4 color;

void main() {
    vec2 p = v_uv * 5.0;
    float wave = sin(p.x + time) + sin(p.y * 1.3 - time) + sin(length(p - 2.5) * 2.0 - time * 2.0);
    vec3 rainbow = 0.55 + 0.45 * cos(wave + vec3(0.0, 0.9, 2.2));
    // v_color carries the tint, and a shape's smooth edge.
    color = vec4(rainbow, 1.0) * v_color;
}
