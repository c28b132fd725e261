layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 model;
uniform mat4 view_projection;
out vec3 facing;
out vec2 place;

void main() {
    facing = mat3(model) * normal;
    place = uv;
    gl_Position = view_projection * model * vec4(position, 1.0);
}
