in vec3 blended;
out vec4 color;

void main() {
    color = vec4(blended, 1.0);
}
