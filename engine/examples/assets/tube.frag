// An old television: curved glass, colour fringes and scan lines.
in vec2 v_uv;
uniform sampler2D u_texture;
out vec4 color;

void main() {
    vec2 from_center = v_uv - 0.5;
    vec2 uv = v_uv + from_center * dot(from_center, from_center) * 0.25;
    vec2 fringe = from_center * 0.008;
    vec3 picture = vec3(texture(u_texture, uv + fringe).r, texture(u_texture, uv).g, texture(u_texture, uv - fringe).b);
    vec2 inside = smoothstep(0.0, 0.02, min(uv, 1.0 - uv));
    color = vec4(picture * (0.88 + 0.12 * sin(v_uv.y * 940.0)) * inside.x * inside.y, 1.0);
}
