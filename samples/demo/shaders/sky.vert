#version 450

layout(location = 0) out float height;

// One triangle that covers the viewport.
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
    height = -corner.y;
    gl_Position = vec4(corner, 0, 1);
}
