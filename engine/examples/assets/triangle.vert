layout(location = 0) in vec2 position;
layout(location = 1) in vec3 paint;
out vec3 blended;

void main() {
    blended = paint;
    gl_Position = vec4(position, 0.0, 1.0);
}
