in vec3 facing;
in vec2 place;
uniform sampler2D surface;
uniform vec3 to_light;
out vec4 color;

void main() {
    float lit = max(dot(normalize(facing), normalize(to_light)), 0.0);
    color = vec4(texture(surface, place).rgb * (0.25 + 0.75 * lit), 1.0);
}
